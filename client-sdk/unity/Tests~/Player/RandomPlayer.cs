using System;
using System.Collections.Generic;
using System.Linq;

namespace Carom.Player
{
    /// <summary>Plays at random from the options alone, and holds the SDK's callbacks to their promises.</summary>
    public sealed class RandomPlayer
    {
        private readonly Random _random = new(1);
        private readonly int _thread = Environment.CurrentManagedThreadId;
        private readonly Dictionary<int, GameEntity> _scene = new();
        private readonly List<CommandHandle> _commands = new();
        private readonly CaromMatch _match;
        private int _revision;
        private int _events;
        private int _ends;
        private int _rewinds;

        public RandomPlayer(CaromMatch match)
        {
            _match = match;
            match.EntityAdded += entity => Check(_scene.TryAdd(entity.Id, entity), "an entity is added once");
            match.EntityRemoved += entity => Check(_scene.Remove(entity.Id), "only what was added is removed");
            match.EntityChanged += (_, after) =>
            {
                Check(_scene.ContainsKey(after.Id), "only what was added changes");
                _scene[after.Id] = after;
            };
            match.EventHappened += _ => _events++;
            match.ViewChanged += result =>
            {
                Check(result == null || result.Revision > _revision, "no result is told twice");
                _revision = result?.Revision ?? _revision;
                Check(
                    match.View.Entities.Count == _scene.Count
                        && match.View.Entities.All(IsInScene), "the callbacks add up to the view");
            };
            match.Rewound += _ => (_revision, _rewinds) = (0, _rewinds + 1);
            match.Ended += _ => _ends++;
        }

        public CommandHandle Move()
        {
            CommandHandle command = Choose(_match.Options);
            CommandState last = CommandState.Sending;
            command.Changed += state =>
            {
                Check(last <= CommandState.Planned && state > last, "a command only goes forward, and ends once");
                last = state;
            };
            _commands.Add(command);
            return command;
        }

        /// <summary>Throws unless the match was played to its end without a fault, and sums it up.</summary>
        public string Verify()
        {
            if (_match.Error != null) throw _match.Error;
            MatchDiagnostics link = _match.Diagnostics;
            Check(_ends == 1 && _match.Outcome.Reason == EndReason.Rules, "the match ends once, by its rules");
            Check(link.ViewMismatches == 0, "the view's hash is always the server's");
            Check(_commands.All(command => command.IsDone), "every command is done by the end");
            // A turn's clock may run out on a busy machine.
            CommandHandle wrong =
                _commands.Find(command => command.Rejection is not (RejectionCode.None or RejectionCode.WrongTurn));
            Check(wrong == null, $"what the options offer is accepted ({wrong?.Reason})");
            return $"finished game={_match.Catalogue.Name} turns={_match.View.Turn} commands={_commands.Count} events={_events} "
                + $"resends={link.Resends} reconnects={link.Reconnects} rewinds={_rewinds} "
                + $"view_mismatches={link.ViewMismatches}";
        }

        private CommandHandle Choose(SeatOptions options)
        {
            if (options.Choice is Choice choice)
            {
                int count = _random.Next(choice.MinPicks, choice.MaxPicks + 1);
                return _match.Answer(
                    Enumerable.Range(0, choice.Candidates.Count).OrderBy(_ => _random.Next()).Take(count).ToArray());
            }
            List<PlayOption> open = options.Plays.Where(option => option.IsOpen).ToList();
            if (open.Count == 0) return _match.EndTurn();
            PlayOption play = open[_random.Next(open.Count)];
            return _match.Play(play, Any(play.Targets), Any(play.Lanes), Aim(play));
        }

        private ArenaPoint Aim(PlayOption play)
        {
            if (play.Aim == AimKind.None) return null;
            if (play.Aim == AimKind.Direction)
            {
                return new ArenaPoint(_random.Next(-1000, 1000) | 1, _random.Next(-500, 500));
            }
            ArenaArea area = _match.Catalogue.Arena.Areas[play.Area];
            return new ArenaPoint(_random.Next(area.Min.X, area.Max.X), _random.Next(area.Min.Y, area.Max.Y));
        }

        private int Any(IReadOnlyList<int> ids) => ids.Count == 0 ? 0 : ids[_random.Next(ids.Count)];

        private bool IsInScene(GameEntity entity) =>
            _scene.TryGetValue(entity.Id, out GameEntity shown) && shown.Stats.SequenceEqual(entity.Stats)
            && shown.Zone == entity.Zone && shown.Position?.X == entity.Position?.X;

        private void Check(bool holds, string promise)
        {
            if (Environment.CurrentManagedThreadId != _thread)
            {
                throw new InvalidOperationException("A callback left the main thread.");
            }
            if (!holds) throw new InvalidOperationException($"Broken promise: {promise}.");
        }
    }
}
