namespace Carom
{
    public sealed partial class SeatOptions
    {
        /// <summary>Whether the seat may pass now, or end its turn.</summary>
        public bool CanPass => CanEndTurn && !MustPlay && Choice == null;
    }
}
