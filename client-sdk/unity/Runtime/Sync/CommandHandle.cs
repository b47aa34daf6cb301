using System;
using System.Threading;
using System.Threading.Tasks;
using Carom.Protocol;
using Carom.Wire;

namespace Carom
{
    /// <summary>
    /// How far a command has got. Those after <see cref="Planned"/> are ends, and a command comes to exactly one.
    /// </summary>
    public enum CommandState
    {
        /// <summary>The server has not answered. The SDK repeats it, across reconnects, until it does.</summary>
        Sending,
        /// <summary>The server has received and ordered it, which promises nothing more.</summary>
        Acked,
        /// <summary>It is stored, and waits for its time or for the end of the turn.</summary>
        Planned,
        /// <summary>It ran.</summary>
        Resolved,
        /// <summary>Its time came, but what it needed was gone.</summary>
        Fizzled,
        /// <summary>It was against the rules, or too late for its turn or window.</summary>
        Rejected,
        /// <summary>It was planned, and the player took it back.</summary>
        Cancelled,
        /// <summary>It never ran and never will, as when the match ended first.</summary>
        Failed,
        /// <summary>It may have run, but this client left the match or was too far behind at its end.</summary>
        Unknown,
    }

    /// <summary>One command, followed from its sending to its end.</summary>
    public sealed class CommandHandle
    {
        private readonly MainLoop _loop;

        internal CommandHandle(MainLoop loop) => _loop = loop;

        /// <summary>It has got further. Nothing is missed by subscribing just after sending.</summary>
        public event Action<CommandState> Changed;

        /// <summary>How far it has got.</summary>
        public CommandState State { get; private set; }

        /// <summary>Whether it has come to its end.</summary>
        public bool IsDone => State > CommandState.Planned;

        /// <summary>The rule that it broke, if it was rejected.</summary>
        public RejectionCode Rejection { get; private set; }

        /// <summary>Why it was rejected or failed, for the developer; otherwise null.</summary>
        public string Reason { get; private set; }

        /// <summary>Its <see cref="PlannedPlay.SequenceId"/>; 0 until it is acked.</summary>
        public int SequenceId { get; private set; }

        /// <summary>Its id in the match's log, for a support ticket; null unless the Ack itself came.</summary>
        public string CommandId { get; private set; }

        /// <summary>Waits until it is acked, or has come to an end without that.</summary>
        public Task<CommandState> AckedAsync(CancellationToken cancellation = default) =>
            ReachAsync(CommandState.Acked, cancellation);

        /// <summary>Waits for its end. A play that is planned in secret has none until the turn ends.</summary>
        public Task<CommandState> DoneAsync(CancellationToken cancellation = default) =>
            ReachAsync(CommandState.Resolved, cancellation);

        internal void Take(Notice.Progress progress)
        {
            (State, SequenceId) = (progress.State, progress.SequenceId);
            CommandId ??= progress.Ack?.CommandId;
            Rejection = progress.Rejected?.Code ?? RejectionCode.None;
            Reason = progress.Rejected?.Message ?? progress.Refusal switch
            {
                RefusalCode.None => null,
                RefusalCode.MatchOver => "The match ended, or this client left it, before the command could run.",
                RefusalCode.SequenceConflict =>
                    "The server went back, or another client has played this seat; the options say what stands.",
                RefusalCode.TooLarge => "This command, or one before it, was too large.",
                RefusalCode.TooManyCommands => "The seat has sent too many commands in this turn.",
                _ => "This client may not send commands; is it a spectator?",
            };
            _loop.Callbacks.Raise(Changed, State);
            if (IsDone) Changed = null;
        }

        private async Task<CommandState> ReachAsync(CommandState state, CancellationToken cancellation)
        {
            if (State < state) await _loop.Until(() => State >= state, cancellation);
            return State;
        }
    }
}
