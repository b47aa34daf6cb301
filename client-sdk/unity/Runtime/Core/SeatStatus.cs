using System;

namespace Carom
{
    public sealed partial class SeatStatus
    {
        /// <summary>Time that it may take beyond <see cref="MatchStatus.Deadline"/>, over the rest of the match.</summary>
        public TimeSpan Reserve => TimeSpan.FromMilliseconds((uint)RawReserveMs);

        /// <summary>
        /// <see cref="Reserve"/> in milliseconds. It stops at <see cref="int.MaxValue"/>, which is under 25 days.
        /// </summary>
        public int ReserveMs => (int)Math.Min((uint)RawReserveMs, int.MaxValue);
    }
}
