using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Carom.Protocol;
using Carom.Wire;

namespace Carom
{
    // The ways into a match. Each ends with the match's first view and its catalogue in hand.
    public sealed partial class CaromClient
    {
        private readonly List<CaromMatch> _matches = new();

        internal CaromMatch LatestMatch => _matches.Count == 0 ? null : _matches[^1];
        internal bool IsQueuing => Drivers.Exists(driver => driver.IsForQueue);

        /// <summary>Goes back into the player's live match; gives null if there is none.</summary>
        /// <remarks>Slow matches are found with <see cref="GetOpenMatchesAsync"/>.</remarks>
        public async Task<CaromMatch> RejoinAsync(CancellationToken cancellation = default)
        {
            PlayerProfile profile = await GetProfileAsync(cancellation);
            return profile.MatchId == "" ? null : await JoinAsync(profile.MatchId, cancellation);
        }

        /// <summary>
        /// Takes the player's seat in a match, such as one that the studio's backend made. One that is
        /// already open is given again.
        /// </summary>
        public Task<CaromMatch> JoinAsync(string matchId, CancellationToken cancellation = default) =>
            OpenAsync(matchId, false, cancellation);

        /// <summary>Watches a match that allows spectators.</summary>
        public Task<CaromMatch> WatchAsync(string matchId, CancellationToken cancellation = default) =>
            OpenAsync(matchId, true, cancellation);

        /// <summary>Starts a match against a bot.</summary>
        /// <param name="deck">Null for the ruleset's first starter deck.</param>
        /// <param name="bot">"random", "lookahead", "search-easy", "search" or "search-hard".</param>
        /// <param name="slow">The clocks of a slow match; null for a live one.</param>
        /// <param name="format">One of <see cref="Catalogue.Formats"/>; null for the ruleset's default.</param>
        public Task<CaromMatch> PlayBotAsync(
            string ruleset, Deck deck = null, string bot = "random", SlowClocks slow = null, string format = null,
            CancellationToken cancellation = default) =>
            PlayBotsAsync(ruleset, null, deck, bot, slow, format, cancellation);

        /// <summary>Starts a match with a bot in each of the other seats. The player is in the first team.</summary>
        /// <param name="seating">One of <see cref="Catalogue.Seatings"/>.</param>
        /// <param name="deck">Null for the ruleset's first starter deck.</param>
        /// <param name="bot">"random", "lookahead", "search-easy", "search" or "search-hard".</param>
        /// <param name="slow">The clocks of a slow match; null for a live one.</param>
        /// <param name="format">One of <see cref="Catalogue.Formats"/>; null for the ruleset's default.</param>
        public Task<CaromMatch> PlayBotsAsync(
            string ruleset, Seating seating, Deck deck = null, string bot = "random", SlowClocks slow = null,
            string format = null, CancellationToken cancellation = default) =>
            StartAsync(
                new StartMatch { Ruleset = ruleset, Seating = seating, Deck = deck, Bot = bot, Clocks = slow, Format = format },
                cancellation);

        /// <summary>Starts a scenario that <see cref="ScenarioInfo.Deals"/>, and so takes the player's own deck.</summary>
        /// <param name="deck">Null for the ruleset's first starter deck.</param>
        /// <param name="seating">Null for the scenario's own, or else the first of <see cref="Catalogue.Seatings"/>.</param>
        /// <param name="slow">The clocks of a slow match; null for a live one.</param>
        /// <param name="format">One of <see cref="Catalogue.Formats"/>; null for the ruleset's default.</param>
        public Task<CaromMatch> PlayEncounterAsync(
            string ruleset, string scenario, Deck deck = null, Seating seating = null, SlowClocks slow = null,
            string format = null, CancellationToken cancellation = default) =>
            StartAsync(
                new StartMatch
                {
                    Ruleset = ruleset, Scenario = scenario, Deck = deck, Seating = seating, Clocks = slow, Format = format,
                },
                cancellation);

        /// <summary>Starts one of <see cref="Catalogue.Scenarios"/>, such as a tutorial.</summary>
        /// <param name="slow">The clocks of a slow match; null for a live one.</param>
        /// <param name="format">One of <see cref="Catalogue.Formats"/>; null for the ruleset's default.</param>
        public Task<CaromMatch> PlayScenarioAsync(
            string ruleset, string scenario, SlowClocks slow = null, string format = null,
            CancellationToken cancellation = default) =>
            PlayEncounterAsync(ruleset, scenario, null, null, slow, format, cancellation);

        /// <summary>
        /// Waits in a queue for a match. Cancelling leaves the queue, unless pairing came first:
        /// then there is a match, and the task gives it.
        /// </summary>
        /// <param name="deck">Null for the ruleset's first starter deck.</param>
        /// <param name="onWaiting">Gets the time waited, about once a second.</param>
        public Task<CaromMatch> QueueAsync(
            string queue, Deck deck = null, Action<TimeSpan> onWaiting = null, CancellationToken cancellation = default) =>
            QueueAsPartyAsync(queue, null, 0, deck, onWaiting, cancellation);

        /// <summary>
        /// As <see cref="QueueAsync"/>, for one member of a party. It is paired once all are waiting, and on one team.
        /// </summary>
        /// <param name="party">A code that the members agree on: 6 to 64 ASCII letters, digits, - and _.</param>
        /// <param name="partySize">How many members there are, with this player.</param>
        public async Task<CaromMatch> QueueAsPartyAsync(
            string queue, string party, int partySize, Deck deck = null, Action<TimeSpan> onWaiting = null,
            CancellationToken cancellation = default)
        {
            cancellation.ThrowIfCancellationRequested();
            Hello hello = NewHello();
            (hello.Deck, hello.Loadout) = Deck.Split(deck);
            (hello.Party, hello.PartySize) = (party, partySize);
            var core = new QueueCore(hello);
            long giveUp = Loop.AwakeMs + Limits.JoinMs;
            object last = null;
            var driver = new SocketDriver(this, $"queues/{Routes.Segment(queue)}/socket", core, notice =>
            {
                giveUp = Loop.AwakeMs + Limits.JoinMs;
                if (notice is not Waiting waiting) last = notice;
                else Loop.Callbacks.Raise(onWaiting, TimeSpan.FromMilliseconds(waiting.WaitedMs));
            });
            bool IsSettled() => last != null || Loop.AwakeMs >= giveUp;
            await Loop.Until(() => IsSettled() || cancellation.IsCancellationRequested, CancellationToken.None);
            if (last == null && cancellation.IsCancellationRequested)
            {
                core.Leave(Loop.NowMs);
                await Loop.Until(IsSettled, CancellationToken.None);
            }

            if (last is Paired paired) return await JoinAsync(paired.MatchId, CancellationToken.None);
            if (last is Bye { Reason: ByeReason.LeftQueue or ByeReason.None })
            {
                throw new OperationCanceledException(cancellation);
            }
            if (last is Bye bye) throw SocketDriver.ErrorFor(bye);
            driver.Stop();
            throw new CaromException(
                "unreachable", $"Lost the queue, and perhaps a pairing, so try RejoinAsync first: {driver.Trouble}");
        }

        /// <summary>As <see cref="RejoinAsync"/>, but gives null if the game has opened that match itself.</summary>
        internal async Task<CaromMatch> RejoinUnlessOpenAsync()
        {
            List<string> open = _matches.ConvertAll(match => match.Id);
            string live = (await GetProfileAsync()).MatchId;
            return live == "" || open.Contains(live) ? null : await JoinAsync(live);
        }

        internal void Forget(CaromMatch match) => _matches.Remove(match);

        private Hello NewHello()
        {
            Loop.CheckUsable();
            return new Hello
            {
                Token = Account.Token,
                Build = _build,
                InstanceId = BitConverter.ToUInt64(Account.RandomBytes(8), 0),
            };
        }

        private async Task<MatchStarted> AskAsync(StartMatch request, CancellationToken cancellation)
        {
            request.Build = _build;
            (request.Deck, request.Loadout) = Deck.Split(request.Deck);
            request.Pace = await PaceOfAsync(request.Clocks, cancellation);
            if (!string.IsNullOrEmpty(request.Format)) await NeedLaterServerAsync("formats", cancellation);
            return await Account.CallAsync("POST", "matches", request, new MatchStarted(), cancellation);
        }

        private async Task<CaromMatch> StartAsync(StartMatch request, CancellationToken cancellation) =>
            await JoinAsync((await AskAsync(request, cancellation)).MatchId, cancellation);

        private async Task<CaromMatch> OpenAsync(string matchId, bool watch, CancellationToken cancellation)
        {
            Hello hello = NewHello();
            hello.Watch = watch;
            // A second socket of ours would take the seat from the first.
            CaromMatch match = _matches.Find(open => open.Id == matchId && open.IsWatching == watch);
            if (match == null) _matches.Add(match = new CaromMatch(this, matchId, hello));
            match.Joiners++;
            try
            {
                await LoadAsync(match, cancellation);
                return match;
            }
            finally
            {
                if (--match.Joiners == 0 && match.Catalogue == null) match.Dispose();
            }
        }

        private async Task LoadAsync(CaromMatch match, CancellationToken cancellation)
        {
            long giveUp;
            MatchView reached;
            bool IsSettled() => match.HasJoined || match.Connection == MatchConnection.Closed;
            // Missed results come in pages, and each page that moves the view starts the wait again.
            do
            {
                (reached, giveUp) = (match.View, Loop.AwakeMs + Limits.JoinMs);
                await Loop.Until(() => IsSettled() || match.View != reached || Loop.AwakeMs >= giveUp, cancellation);
            }
            while (!IsSettled() && match.View != reached);
            if (match.Error != null) throw match.Error;
            if (match.Connection == MatchConnection.Closed && match.Outcome == null) throw new OperationCanceledException();
            if (!match.HasJoined)
            {
                throw new CaromException("unreachable", $"Could not open the match's socket: {match.Trouble}");
            }
            while (match.Catalogue == null)
            {
                try
                {
                    match.Catalogue = await CatalogueAsync(match.Config.RulesetHash, cancellation);
                }
                catch (CaromException error) when (error.IsTransient && Loop.AwakeMs < giveUp)
                {
                    await Loop.Delay(Limits.AskAgainMs, cancellation);
                }
            }
        }
    }
}
