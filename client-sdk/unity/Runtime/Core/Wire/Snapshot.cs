namespace Carom.Wire
{
    internal sealed partial class Snapshot
    {
        /// <summary>Whether <see cref="View"/> is the one before the results, which its player last saw.</summary>
        internal bool StartsFromLastSeen => View != null && Results.Count > 0;

        /// <summary>How far the server had got. The snapshot may be only one page of what was missed.</summary>
        internal int ServerRevision => Revision + ResultsLeft;
    }
}
