using System;
using Carom.Wire;

namespace Carom.Protocol
{
    /// <summary>Passes for a player who has nothing to play.</summary>
    internal sealed class DefaultPass
    {
        // The last window that was looked at, or 0. Each is looked at once, so a player who has used up their plays
        // still ends the window by hand.
        private int _judgedWindow;

        /// <summary>Makes the handle of each pass. Null while the setting is off.</summary>
        public Func<CommandHandle> NewHandle { get; set; }

        /// <summary>Passes if these are the window's first options, and they hold no open play.</summary>
        public void SubmitIfDue(Replica replica, Outbox outbox)
        {
            if (NewHandle == null || replica.View is not MatchView view || view.WindowId <= _judgedWindow) return;
            if (replica.Options is not { CanEndTurn: true, Choice: null } options) return;
            _judgedWindow = view.WindowId;
            bool hasActed = options.Plan.Count > 0 || outbox.HasOpenIn(view.WindowId);
            if (hasActed || options.PlaysList.Exists(play => play.IsOpen)) return;
            var pass = new CommandAction { EndTurn = new EndTurn() };
            outbox.Submit(NewHandle(), view.Turn, view.WindowId, pass, over: false);
        }

        /// <summary>A server that has gone back opens the same windows again.</summary>
        public void Rewind() => _judgedWindow = 0;
    }
}
