namespace Carom
{
    /// <summary>
    /// Every bound on what the client waits for and holds. The shared conversations pin the first group.
    /// </summary>
    internal static class Limits
    {
        /// <summary>The shortest silence after which a frame is repeated; otherwise it is three round trips.</summary>
        public const int RepeatMinMs = 200;
        public const int RepeatMaxMs = 2_000;
        /// <summary>Three missed pings: the socket is dead.</summary>
        public const int SilenceMs = 9_000;
        /// <summary>How long after a loss the eager gap and opening time apply.</summary>
        public const int EagerForMs = 10_000;
        public const int EagerGapMs = 250;
        public const int EagerOpenMs = 3_000;
        /// <summary>The gap between later attempts. Each client adds up to as much again, to spread them out.</summary>
        public const int PatientGapMs = 1_000;
        public const int ClockSamples = 16;
        /// <summary>Commands sent and not yet stored. The server holds no more than this many out of order.</summary>
        public const int CommandsInFlight = 8;
        /// <summary>Commands that are not done. One more fails at once.</summary>
        public const int OpenCommands = 256;

        /// <summary>Frames that wait in a socket, each way. One more closes it, and a snapshot follows.</summary>
        public const int QueuedFrames = 1_024;
        public const int FrameBytes = 16 << 20;
        public const int BodyBytes = 16 << 20;
        /// <summary>The headers that answer a native socket's handshake.</summary>
        public const int HandshakeBytes = 16 << 10;
        /// <summary>How long a closing socket may go on writing.</summary>
        public const int CloseMs = 2_000;
        public const int RequestMs = 15_000;
        /// <summary>For a request that the server holds for up to 20 s.</summary>
        public const int HeldRequestMs = 20_000 + RequestMs;
        /// <summary>
        /// For each page of a match's first snapshot, for its catalogue, or for a queue to be heard from. Rejoining has
        /// no limit.
        /// </summary>
        public const int JoinMs = 30_000;
        /// <summary>A longer frame counts as this long towards the three above.</summary>
        public const int LongestFrameMs = 250;
        /// <summary>After a pause this long, the socket is not trusted.</summary>
        public const int SuspendedMs = 3_000;
        /// <summary>Between two looks for a friend or a match, offers of a rematch, or tries for a catalogue.</summary>
        public const int AskAgainMs = 1_000;
        /// <summary>A device whose clock is wrong still waits this long for a friend.</summary>
        public const int ShortestInvitationMs = 60_000;
        public const int PreviewGapMs = 100;
        public const int PreviewMs = 2_000;
        public const int Catalogues = 8;
        /// <summary>The most matches that the server lists in one page.</summary>
        public const int PageRows = 100;
        /// <summary>Enough pages for a player's 100 slow matches and their live one.</summary>
        public const int OpenMatchPages = 2;
        /// <summary>
        /// Results that wait in a match's timeline. One more skips the oldest. Those that the player missed while away
        /// do not count, so only the match's length bounds them.
        /// </summary>
        public const int TimelineResults = 64;
    }
}
