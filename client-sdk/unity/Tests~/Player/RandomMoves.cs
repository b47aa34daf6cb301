using System;
using System.Collections.Generic;
using System.Linq;

namespace Carom.Player
{
    /// <summary>Makes a random move of any kind, from a match's options and catalogue alone.</summary>
    public sealed class RandomMoves
    {
        // In a game with phases, one move in this many is a pass although a play is open.
        private const int PassOdds = 8;

        private readonly Random _random;

        public RandomMoves(int seed) => _random = new Random(seed);

        /// <summary>A word for each kind of move that the server has run.</summary>
        public SortedSet<string> KindsRun { get; } = new();

        public CommandHandle Make(CaromMatch match)
        {
            SeatOptions options = match.Options;
            if (options.Choice is Choice choice) return Answer(match, choice);
            List<PlayOption> open = options.Plays.Where(option => option.IsOpen).ToList();
            bool holdsBack = match.View.Window != null && options.CanPass && _random.Next(PassOdds) == 0;
            if (open.Count == 0 || holdsBack) return Note(match.Pass(), ("pass", true));

            PlayDraft draft = Draft(open[_random.Next(open.Count)], match.Catalogue.Arena);
            return Note(
                match.Play(draft), ("mode", draft.Option.Mode > 0), ("targets", draft.Targets.Count > 1),
                ("amount", draft.Paid > 0), ("slot", draft.Slot > 0), ("cell", draft.Cell > 0),
                ("place", draft.Place != null), ("response", match.View.Window?.Response == true));
        }

        private CommandHandle Answer(CaromMatch match, Choice choice)
        {
            int count = _random.Next(choice.MinPicks, choice.MaxPicks + 1);
            int[] picks = Enumerable.Range(0, choice.Candidates.Count).OrderBy(_ => _random.Next()).Take(count).ToArray();
            Candidate first = count > 0 ? choice.Candidates[picks[0]] : null;
            return Note(
                match.Answer(picks), ("chosen_number", first?.Number != null), ("chosen_answer", first?.Answer > 0),
                ("chosen_cell", first?.Cell > 0), ("chosen_order", choice.Ordered && count > 1));
        }

        private PlayDraft Draft(PlayOption option, Arena arena)
        {
            var draft = new PlayDraft(option) { Lane = Any(option.Lanes), Cell = Any(option.Cells) };
            while (draft.NeedsTarget || (draft.NextTargets().Count > 0 && _random.Next(3) > 0))
            {
                List<int> ids = draft.NextTargets();
                draft.Targets.Add(ids[_random.Next(ids.Count)]);
            }
            if (option.Pay != null) draft.Paid = _random.Next(option.Pay.Min, option.Pay.Max + 1);
            if (option.Slots > 0) draft.Slot = _random.Next(option.Slots + 1);
            if (option.PlaceArea > 0) draft.Place = Within(arena.Areas[option.PlaceArea - 1]);
            if (option.Aim == AimKind.Point) draft.Aim = Within(arena.Areas[option.Area]);
            if (option.Aim == AimKind.Direction)
            {
                draft.Aim = new ArenaPoint(_random.Next(-1000, 1000) | 1, _random.Next(-500, 500));
            }
            return draft;
        }

        private ArenaPoint Within(ArenaArea area) =>
            new(_random.Next(area.Min.X, area.Max.X), _random.Next(area.Min.Y, area.Max.Y));

        private int Any(IReadOnlyList<int> ids) => ids.Count == 0 ? 0 : ids[_random.Next(ids.Count)];

        private CommandHandle Note(CommandHandle command, params (string Word, bool Applies)[] kinds)
        {
            command.Changed += state =>
            {
                if (state != CommandState.Resolved) return;
                KindsRun.UnionWith(kinds.Where(kind => kind.Applies).Select(kind => kind.Word));
            };
            return command;
        }
    }
}
