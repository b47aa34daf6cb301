using System;
using System.Threading;
using System.Threading.Tasks;
using Carom.Wire;

namespace Carom
{
    // A match of two, by a code that one player gives to the other.
    public sealed partial class CaromClient
    {
        /// <summary>Gets a code to give to a friend. Then call <see cref="WaitForFriendAsync"/>.</summary>
        /// <param name="slow">The clocks of a slow match; null for a live one.</param>
        /// <param name="format">One of <see cref="Catalogue.Formats"/>; null for the ruleset's default.</param>
        public async Task<Invitation> InviteAsync(
            string ruleset, Deck deck = null, SlowClocks slow = null, string format = null,
            CancellationToken cancellation = default)
        {
            var request = new StartMatch { Ruleset = ruleset, Deck = deck, Invite = true, Clocks = slow, Format = format };
            MatchStarted started = await AskAsync(request, cancellation);
            return new Invitation(started.Code, started.CodeExpiresAt, isSlow: slow != null);
        }

        /// <summary>Joins the match once the friend has used the code; gives null if it expires first.</summary>
        public async Task<CaromMatch> WaitForFriendAsync(
            Invitation invitation, CancellationToken cancellation = default)
        {
            double leftMs = (invitation.ExpiresAt - DateTimeOffset.UtcNow).TotalMilliseconds;
            double giveUp = Loop.NowMs + Math.Max(leftMs, Limits.ShortestInvitationMs);
            for (bool last = false; !last;)
            {
                await Loop.Delay(Limits.AskAgainMs, cancellation);
                last = Loop.NowMs >= giveUp;
                try
                {
                    CaromMatch match = invitation.IsSlow
                        ? await JoinSlowFriendAsync(invitation, cancellation)
                        : await RejoinAsync(cancellation);
                    if (match != null) return match;
                }
                catch (CaromException error) when (invitation.IsSlow && error.Code == "not_found")
                {
                    return null;
                }
                catch (CaromException error) when (error.IsTransient && !last)
                {
                    // The player is likely in another app, passing the code on.
                }
            }
            return null;
        }

        /// <summary>Starts the match that a friend's code stands for, at the pace and in the format that the friend chose.</summary>
        public Task<CaromMatch> AcceptInvitationAsync(
            string code, Deck deck = null, CancellationToken cancellation = default) =>
            StartAsync(new StartMatch { Code = code, Deck = deck }, cancellation);

        // The host who sends their own slow code is told the match that it has made, if any.
        private async Task<CaromMatch> JoinSlowFriendAsync(Invitation invitation, CancellationToken cancellation)
        {
            string matchId = (await AskAsync(new StartMatch { Code = invitation.Code }, cancellation)).MatchId;
            return matchId == "" ? null : await JoinAsync(matchId, cancellation);
        }
    }
}
