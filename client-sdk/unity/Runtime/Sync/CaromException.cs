using System;

namespace Carom
{
    /// <summary>The server said no, or could not be reached. The message is for the developer.</summary>
    public sealed class CaromException : Exception
    {
        internal CaromException(string code, string message) : base(message) => Code = code;

        /// <summary>
        /// The cause, for programs: "unreachable", "signed_out", "bad_answer", "server_too_old", or one of the
        /// server's, such as "banned", "not_found", "bad_deck", "player_busy", "too_many_matches", "update_required"
        /// or "replaced".
        /// </summary>
        public string Code { get; }

        /// <summary>With "banned": why, and until when. Otherwise null.</summary>
        public PlayerBan Ban { get; internal set; }

        /// <summary>
        /// With "update_required": the lowest <see cref="CaromSettings.Build"/> that may play. It is null if the
        /// protocol level is what is too low.
        /// </summary>
        public int? LowestBuild { get; internal set; }

        /// <summary>With "latency_too_high": the round trip that the server measured.</summary>
        public int? RttMs { get; internal set; }

        internal bool IsTransient => Code is "unreachable" or "unavailable" or "rate_limited";
    }
}
