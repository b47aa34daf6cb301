using Carom.Wire;

namespace Carom.Protocol
{
    /// <summary>Something for the driver to do.</summary>
    internal enum RequestKind
    {
        Connect,
        Send,
        Close,
        RenewToken,
    }

    /// <summary>What a core tells the game, besides the messages that it passes on as they are.</summary>
    internal static class Notice
    {
        /// <summary>The next result and the view that it leaves; or, with no result, a whole view.</summary>
        public sealed class NewView
        {
            public int Revision;
            public MatchView View;
            public StepResult Result;

            /// <summary>
            /// The result came in a snapshot. With no result: this is the view that the player of a slow match last
            /// saw, and the results that they missed follow.
            /// </summary>
            public bool IsFromThePast;
        }

        /// <summary>A socket is caught up, or one that was is lost.</summary>
        public sealed class Presence
        {
            public bool Joined;
        }

        public sealed class Mismatch
        {
            public int Revision;
        }

        /// <summary>The server has lost results or commands that it had reported.</summary>
        public sealed class Rewound
        {
            public int From;
            public int To;
        }

        /// <summary>A command has got further.</summary>
        public sealed class Progress
        {
            public CommandHandle Handle;
            public CommandState State;
            public int SequenceId;
            public int Revision;
            public Ack Ack;
            public Rejected Rejected;
            public RefusalCode Refusal;
        }
    }
}
