namespace Carom
{
    public sealed partial class Outcome
    {
        /// <summary>
        /// How a seat finished, in any game. Prefer this to <see cref="Winner"/>, which is null when a team has won. It is
        /// null for a spectator, and after an end with no result, such as a no-show.
        /// </summary>
        public Placing PlacingOf(int? seat)
        {
            if (seat is not (int index and >= 0)) return null;
            if (Placings != null) return index < Placings.Seats.Count ? Placings.Seats[index] : null;
            if (Reason is not (EndReason.Rules or EndReason.Conceded or EndReason.Forfeited)) return null;
            if (Winner == index) return new Placing { Rank = 1, Result = SeatResult.Won };
            if (Winner != null) return new Placing { Rank = 2, Result = SeatResult.Lost };
            // With no winner, any other end means that both seats forfeited at once.
            return new Placing { Rank = 1, Result = Reason == EndReason.Rules ? SeatResult.Drew : SeatResult.Lost };
        }
    }
}
