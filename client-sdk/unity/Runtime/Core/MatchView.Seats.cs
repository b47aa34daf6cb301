using System.Collections.Generic;

namespace Carom
{
    // Who is on whose side.
    public sealed partial class MatchView
    {
        /// <summary>The seat's team, from 1. In a game with no seatings, each of the two seats is its own team.</summary>
        public int TeamOf(int seat) => Seats[seat].Team == 0 ? seat + 1 : Seats[seat].Team;

        /// <summary>A new list of the other seats of this seat's team that are still in the match.</summary>
        public List<int> TeammatesOf(int seat) => OthersThan(seat).FindAll(other => TeamOf(other) == TeamOf(seat));

        /// <summary>A new list of the seats of other teams that are still in the match.</summary>
        public List<int> OpponentsOf(int seat) => OthersThan(seat).FindAll(other => TeamOf(other) != TeamOf(seat));

        /// <summary>The first seat of this seat's team, which owns the cards in the team's zones.</summary>
        internal int FirstOfTeam(int seat)
        {
            int first = 0;
            while (TeamOf(first) != TeamOf(seat)) first++;
            return first;
        }

        private List<int> OthersThan(int seat)
        {
            var others = new List<int>();
            for (int other = 0; other < Seats.Count; other++)
            {
                if (other != seat && !Seats[other].Eliminated) others.Add(other);
            }
            return others;
        }
    }
}
