using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Carom.Wire;

namespace Carom
{
    // What only the slow pace has: a list of matches that wait, challenges, and queues that need no socket.
    public sealed partial class CaromClient
    {
        private bool _serverIsLater;

        /// <summary>
        /// The matches that the player is still in, newest first. Those that are slow say whose move it is, and by
        /// when. Open one with <see cref="JoinAsync"/>.
        /// </summary>
        public async Task<IReadOnlyList<MatchInfo>> GetOpenMatchesAsync(CancellationToken cancellation = default)
        {
            var open = new List<MatchInfo>();
            string cursor = null;
            for (int pages = 0; pages < Limits.OpenMatchPages && cursor != ""; pages++)
            {
                string path = Routes.Page("me/matches", Limits.PageRows, cursor) + "&state=open";
                MatchPage page = await Account.GetAsync(path, new MatchPage(), cancellation);
                // A server of release 0.1.0 lists finished matches too.
                open.AddRange(page.MatchesList.FindAll(info => info.EndedAt == 0));
                cursor = page.NextCursor;
            }
            return open;
        }

        /// <summary>Offers another player a slow match of two, which they accept or decline later.</summary>
        /// <param name="deck">Null for the ruleset's first starter deck.</param>
        /// <param name="clocks">Null for <see cref="SlowClocks.Default"/>.</param>
        /// <param name="format">One of <see cref="Catalogue.Formats"/>; null for the ruleset's default.</param>
        public Task<MatchChallenge> ChallengeAsync(
            string playerId, string ruleset, Deck deck = null, SlowClocks clocks = null, string format = null,
            CancellationToken cancellation = default)
        {
            var request =
                new NewChallenge { PlayerId = playerId, Ruleset = ruleset, Build = _build, Clocks = clocks, Format = format };
            (request.Deck, request.Loadout) = Deck.Split(deck);
            return Account.CallAsync("POST", "challenges", request, new MatchChallenge(), cancellation);
        }

        /// <summary>The challenges that the player has sent or got and that have not expired, newest first.</summary>
        public async Task<IReadOnlyList<MatchChallenge>> GetChallengesAsync(CancellationToken cancellation = default) =>
            (await Account.GetAsync("challenges", new ChallengeList(), cancellation)).Challenges;

        /// <summary>Starts the match that a challenge offers.</summary>
        /// <param name="deck">Null for the ruleset's first starter deck.</param>
        public async Task<CaromMatch> AcceptChallengeAsync(
            string challengeId, Deck deck = null, CancellationToken cancellation = default)
        {
            var request = new AcceptChallenge { Build = _build };
            (request.Deck, request.Loadout) = Deck.Split(deck);
            MatchStarted started = await Account.CallAsync(
                "POST", $"challenges/{Routes.Segment(challengeId)}/accept", request, new MatchStarted(), cancellation);
            return await JoinAsync(started.MatchId, cancellation);
        }

        /// <summary>Declines a challenge, or withdraws one of the player's own.</summary>
        public Task DeclineChallengeAsync(string challengeId, CancellationToken cancellation = default) =>
            Account.CallAsync("POST", $"challenges/{Routes.Segment(challengeId)}/decline", null, new Done(), cancellation);

        /// <summary>
        /// Takes a place in a slow queue, which is kept while the app is closed. Once it is paired, it is gone from
        /// <see cref="PlayerProfile.Tickets"/>, and the match is among the open ones.
        /// </summary>
        /// <param name="deck">Null for the ruleset's first starter deck.</param>
        /// <param name="party">With <paramref name="partySize"/>, as in <see cref="QueueAsPartyAsync"/>.</param>
        public Task<QueueTicket> JoinQueueAsync(
            string queue, Deck deck = null, string party = null, int partySize = 0,
            CancellationToken cancellation = default)
        {
            var request = new JoinQueue { Build = _build, Party = party, PartySize = partySize };
            (request.Deck, request.Loadout) = Deck.Split(deck);
            return Account.CallAsync("POST", $"queues/{Routes.Segment(queue)}/join", request, new QueueTicket(), cancellation);
        }

        /// <summary>Gives up the player's place in a slow queue.</summary>
        public Task LeaveQueueAsync(string queue, CancellationToken cancellation = default) =>
            Account.CallAsync("POST", $"queues/{Routes.Segment(queue)}/leave", null, new Done(), cancellation);

        private async Task<string> PaceOfAsync(SlowClocks slow, CancellationToken cancellation)
        {
            if (slow == null) return null;
            await NeedLaterServerAsync("slow matches", cancellation);
            return "slow";
        }

        // A server of release 0.1.0 drops fields that it does not know, and so would start another kind of match than
        // was asked for. It has no challenges either, so one look at those tells it from a later server.
        private async Task NeedLaterServerAsync(string feature, CancellationToken cancellation)
        {
            try
            {
                if (!_serverIsLater) await GetChallengesAsync(cancellation);
            }
            catch (CaromException error) when (error.Code == "not_found")
            {
                throw new CaromException("server_too_old", $"This server has no {feature}. Update it from release 0.1.0.");
            }
            _serverIsLater = true;
        }
    }
}
