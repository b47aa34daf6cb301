using System;
using System.Collections.Generic;
using System.Linq;

namespace Carom.Player
{
    /// <summary>Plays at random from the options alone, and holds the SDK's callbacks to their promises.</summary>
    public sealed class RandomPlayer
    {
        private readonly int _thread = Environment.CurrentManagedThreadId;
        private readonly Dictionary<int, GameEntity> _scene = new();
        private readonly List<CommandHandle> _commands = new();
        private readonly CaromMatch _match;
        private readonly RandomMoves _moves;
        private int _revision;
        private int _events;
        private int _ends;
        private int _rewinds;

        public RandomPlayer(CaromMatch match, RandomMoves moves = null)
        {
            (_match, _moves) = (match, moves ?? new RandomMoves(1));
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
                Check(
                    match.View.CardsIn(CardZone.Stack).Select((play, depth) => play.Slot == depth).All(fits => fits),
                    "the stack is listed from the top, with no gap");
            };
            match.Rewound += _ => (_revision, _rewinds) = (0, _rewinds + 1);
            match.Ended += _ => _ends++;
        }

        public CommandHandle Move()
        {
            CommandHandle command = _moves.Make(_match);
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
            VerifySoFar();
            MatchDiagnostics link = _match.Diagnostics;
            Check(_ends == 1 && _match.Outcome.Reason == EndReason.Rules, "the match ends once, by its rules");
            Check(_commands.All(command => command.IsDone), "every command is done by the end");
            return $"finished game={_match.Catalogue.Name} turns={_match.View.Turn} commands={_commands.Count} events={_events} "
                + $"resends={link.Resends} reconnects={link.Reconnects} rewinds={_rewinds} "
                + $"view_mismatches={link.ViewMismatches}";
        }

        /// <summary>Throws if there has been a fault in a match that need not be over.</summary>
        public void VerifySoFar()
        {
            if (_match.Error != null) throw _match.Error;
            Check(_match.Diagnostics.ViewMismatches == 0, "the view's hashes are always the server's");
            // A clock may run out on a busy machine.
            CommandHandle wrong = _commands.Find(command =>
                command.Rejection is not (RejectionCode.None or RejectionCode.WrongTurn or RejectionCode.WrongWindow));
            Check(wrong == null, $"what the options offer is accepted ({wrong?.Rejection}: {wrong?.Reason})");
        }

        private bool IsInScene(GameEntity entity) =>
            _scene.TryGetValue(entity.Id, out GameEntity shown) && shown.Stats.SequenceEqual(entity.Stats)
            && shown.Zone == entity.Zone && shown.Position?.X == entity.Position?.X && shown.Cell == entity.Cell;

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
