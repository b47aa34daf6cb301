namespace Carom
{
    public sealed partial class PlayOption
    {
        /// <summary>Whether it may be played now. If not, <see cref="WhyNot"/> says why.</summary>
        public bool IsOpen => WhyNot == RejectionCode.None;

        /// <summary>The id of the window in which it was offered, which a play of it names.</summary>
        internal int WindowId { get; set; }
    }
}
