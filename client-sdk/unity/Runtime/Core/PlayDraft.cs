using System;
using System.Collections.Generic;
using System.Linq;

namespace Carom
{
    /// <summary>A play that the player is putting together. Fill in what its option asks for, and leave the rest.</summary>
    public sealed class PlayDraft
    {
        // A server closes the socket of a play that names more.
        private const int MaxTargets = 8;

        // For each target in order, the ids that it is picked from.
        private readonly List<IReadOnlyList<int>> _lists = new();
        private readonly int _neededTargets;

        /// <summary>Starts a play of one of <see cref="SeatOptions.Plays"/>. Each mode is an option of its own.</summary>
        public PlayDraft(PlayOption option)
        {
            Option = option ?? throw new ArgumentNullException(nameof(option));
            Paid = option.Pay?.Min ?? 0;
            if (option.Targets.Count > 0) _lists.Add(option.Targets);
            _neededTargets = _lists.Count + option.FurtherTargets.TakeWhile(list => !list.Optional).Count();
            _lists.AddRange(option.FurtherTargets.Select(list => list.Ids));
        }

        /// <summary>What is being played.</summary>
        public PlayOption Option { get; }

        /// <summary>The ids of the targets so far, in order. Add each from <see cref="NextTargets"/>.</summary>
        public List<int> Targets { get; } = new();

        /// <summary>Whether the play needs another target.</summary>
        public bool NeedsTarget => Targets.Count < _neededTargets;

        /// <summary>One of the option's lanes, if it lists any.</summary>
        public int Lane { get; set; }

        /// <summary>As the option's <see cref="PlayOption.Aim"/> asks.</summary>
        public ArenaPoint Aim { get; set; }

        /// <summary>How much of the option's <see cref="PlayOption.Pay"/> is paid. It starts at the least.</summary>
        public int Paid { get; set; }

        /// <summary>From 1 at the left to the option's <see cref="PlayOption.Slots"/>. 0 is the right end.</summary>
        public int Slot { get; set; }

        /// <summary>One of the option's cells, if it lists any.</summary>
        public int Cell { get; set; }

        /// <summary>A place within the option's <see cref="PlayOption.PlaceArea"/>, if it has one.</summary>
        public ArenaPoint Place { get; set; }

        /// <summary>
        /// The ids that may be added to <see cref="Targets"/> next; none once the play has all that it can take. An id
        /// that a later target cannot do without is left out, so the player never reaches a dead end.
        /// </summary>
        public List<int> NextTargets() => Targets.Count < _lists.Count
            ? _lists[Targets.Count].Where(id => !Targets.Contains(id) && LeavesEnough(id)).ToList()
            : new List<int>();

        internal PlayAction ToAction()
        {
            if (Targets.Count > MaxTargets)
            {
                throw new ArgumentException($"A play has at most {MaxTargets} targets, not {Targets.Count}.");
            }
            var play = new PlayAction
            {
                Entity = Option.Entity,
                Ability = Option.Ability,
                Mode = Option.Mode,
                Target = Targets.FirstOrDefault(),
                Lane = Lane,
                Aim = Aim,
                Paid = Paid,
                Slot = Slot,
                Cell = Cell,
                Place = Place,
            };
            if (Targets.Count > 1)
            {
                play.FurtherTargets = new FurtherTargets();
                play.FurtherTargets.IdsList.AddRange(Targets.Skip(1));
            }
            return play;
        }

        // Whether each needed list after the next one can still be given an id of its own.
        private bool LeavesEnough(int next)
        {
            var holders = new Dictionary<int, int>();
            for (int list = Targets.Count + 1; list < _neededTargets; list++)
            {
                if (!Assign(list, holders, new HashSet<int>(Targets) { next })) return false;
            }
            return true;
        }

        // Gives a list an id, if need be by moving the list that holds that id on to another.
        private bool Assign(int list, Dictionary<int, int> holders, HashSet<int> tried)
        {
            foreach (int id in _lists[list])
            {
                if (!tried.Add(id) || (holders.TryGetValue(id, out int holder) && !Assign(holder, holders, tried))) continue;
                holders[id] = list;
                return true;
            }
            return false;
        }
    }
}
