using System;

namespace Carom
{
    /// <summary>A code that lets one friend start a match with this player.</summary>
    public sealed class Invitation
    {
        internal Invitation(string code, long expiresAt, bool isSlow)
        {
            (Code, IsSlow) = (code, isSlow);
            ExpiresAt = DateTimeOffset.FromUnixTimeMilliseconds(expiresAt);
        }

        /// <summary>What the friend passes to <see cref="CaromClient.AcceptInvitationAsync"/>.</summary>
        public string Code { get; }

        /// <summary>When the code stops working.</summary>
        public DateTimeOffset ExpiresAt { get; }

        internal bool IsSlow { get; }
    }
}
