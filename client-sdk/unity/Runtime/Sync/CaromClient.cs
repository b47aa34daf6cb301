using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Carom.Transports;
using Carom.Wire;

namespace Carom
{
    /// <summary>
    /// One player's way to a Carom server. Use it on one thread only; its tasks end and its callbacks
    /// run there, inside <see cref="Update"/>. A task that fails throws <see cref="CaromException"/>.
    /// </summary>
    public sealed partial class CaromClient : IDisposable
    {
        private readonly Dictionary<(string Hash, string Language), Catalogue> _catalogues = new();
        private readonly int _build;

        /// <summary>Makes a client that the caller must update. In Unity, use <c>CaromRunner.Create</c>.</summary>
        /// <param name="url">Such as <c>https://play.example.com</c>.</param>
        public CaromClient(string url, CaromSettings settings = null)
        {
            settings ??= new CaromSettings();
#if UNITY_WEBGL && !UNITY_EDITOR
            ICaromTransport transport = settings.Transport
                ?? throw new ArgumentException("In WebGL, get a client from CaromRunner.Create.");
#else
            ICaromTransport transport = settings.Transport ?? new NativeTransport();
#endif
            _build = settings.Build;
            Loop = new MainLoop(settings);
            Routes = new Routes(url, transport, Loop);
            Account = new Account(Routes, Loop, settings.Tokens);
        }

        /// <summary>Whether there is a session, from this run or a stored one. It is renewed as needed.</summary>
        public bool IsSignedIn => Account.Session != null;

        /// <summary>The player's id; null while signed out.</summary>
        public string PlayerId => Account.Session?.PlayerId;

        /// <summary>
        /// The language to get catalogues in, as a tag such as "pt-BR"; null for each ruleset's own. The nearest that a
        /// ruleset has is given, and <see cref="Catalogue.Language"/> says which. An open match keeps its catalogue.
        /// </summary>
        public string Language { get; set; }

        internal MainLoop Loop { get; }
        internal Routes Routes { get; }
        internal Account Account { get; }
        internal List<SocketDriver> Drivers { get; } = new();

        /// <summary>Reads what has come, sends what is due and calls the game back. Call it once a frame.</summary>
        public void Update() => Loop.Run();

        /// <summary>
        /// Trades every socket for a new one, as after a pause or a change of network. Nothing is lost.
        /// </summary>
        public void Reconnect() => Drivers.ForEach(driver => driver.Distrust());

        /// <summary>Closes every match and queue, and cancels every task. The stored session stays.</summary>
        public void Dispose()
        {
            CloseSockets();
            Loop.Stop();
        }

        /// <summary>Signs in as this device's guest, which is made the first time.</summary>
        /// <param name="name">Sets the player's name, unless null.</param>
        public async Task SignInAsGuestAsync(string name = null, CancellationToken cancellation = default) =>
            await Account.SignInAsync(new SignIn { DeviceSecret = Account.DeviceSecret(), Name = name }, cancellation);

        /// <summary>Signs in with a token from the studio's identity provider.</summary>
        /// <param name="name">Sets the player's name, unless null.</param>
        public Task SignInWithJwtAsync(string jwt, string name = null, CancellationToken cancellation = default) =>
            Account.SignInAsync(new SignIn { Jwt = jwt, Name = name }, cancellation);

        /// <summary>Ties this guest to an account of the studio, so that it can sign in on any device.</summary>
        public Task<PlayerProfile> LinkAccountAsync(string jwt, CancellationToken cancellation = default) =>
            Account.CallAsync("POST", "me/link", new LinkAccount { Jwt = jwt }, new PlayerProfile(), cancellation);

        /// <summary>
        /// Closes every match and queue, and ends the session. It is forgotten here even if the task
        /// fails because the server could not be told. The device keeps its guest.
        /// </summary>
        public async Task SignOutAsync(CancellationToken cancellation = default)
        {
            CloseSockets();
            if (IsSignedIn) await Account.SignOutAsync(cancellation);
        }

        /// <summary>The player's name and ratings.</summary>
        public Task<PlayerProfile> GetProfileAsync(CancellationToken cancellation = default) =>
            Account.GetAsync("me", new PlayerProfile(), cancellation);

        /// <summary>The player's matches, newest first.</summary>
        /// <param name="cursor">A page's <see cref="MatchPage.NextCursor"/>, for the next one.</param>
        public Task<MatchPage> GetHistoryAsync(
            int limit = 20, string cursor = null, CancellationToken cancellation = default) =>
            Account.GetAsync(Routes.Page("me/matches", limit, cursor), new MatchPage(), cancellation);

        /// <summary>A queue's best players.</summary>
        /// <param name="cursor">A page's <see cref="LeaderboardPage.NextCursor"/>, for the next one.</param>
        public Task<LeaderboardPage> GetLeaderboardAsync(
            string queue, int limit = 20, string cursor = null, CancellationToken cancellation = default) =>
            Account.GetAsync(
                Routes.Page($"queues/{Routes.Segment(queue)}/leaderboard", limit, cursor), new LeaderboardPage(),
                cancellation);

        /// <summary>A match's players, metadata and outcome.</summary>
        public Task<MatchInfo> GetMatchInfoAsync(string matchId, CancellationToken cancellation = default) =>
            Account.GetAsync($"matches/{Routes.Segment(matchId)}", new MatchInfo(), cancellation);

        /// <summary>A finished match as this player's seat saw it, for a <c>ResultTimeline</c>.</summary>
        public async Task<MatchReplay> GetReplayAsync(string matchId, CancellationToken cancellation = default)
        {
            MatchReplay replay =
                await Account.GetAsync($"matches/{Routes.Segment(matchId)}/replay", new MatchReplay(), cancellation);
            if (replay.Config == null || replay.View == null)
            {
                throw new CaromException("bad_answer", "The replay has no start.");
            }
            replay.Catalogue = await CatalogueAsync(replay.Config.RulesetHash, cancellation);
            return replay;
        }

        /// <summary>The games that the server offers. This and their catalogues need no sign-in.</summary>
        public async Task<IReadOnlyList<RulesetInfo>> GetRulesetsAsync(CancellationToken cancellation = default) =>
            (await Routes.CallAsync("GET", "rulesets", null, null, new RulesetList(), cancellation)).Rulesets;

        /// <summary>The cards, decks and scenarios of a game's current version, as for a deck builder.</summary>
        /// <param name="ruleset">The game's name, such as "duel".</param>
        public async Task<Catalogue> GetCatalogueAsync(string ruleset, CancellationToken cancellation = default)
        {
            foreach (RulesetInfo offered in await GetRulesetsAsync(cancellation))
            {
                if (offered.Name == ruleset) return await CatalogueAsync(offered.Hash, cancellation);
            }
            throw new CaromException("not_found", $"The server has no ruleset \"{ruleset}\".");
        }

        private async Task<Catalogue> CatalogueAsync(string hash, CancellationToken cancellation)
        {
            string language = Language ?? "";
            if (_catalogues.TryGetValue((hash, language), out Catalogue known)) return known;
            Catalogue fetched = await FetchCatalogueAsync(hash, language, cancellation);
            if (_catalogues.Count == Limits.Catalogues) _catalogues.Clear();
            return _catalogues[(hash, language)] = fetched;
        }

        private async Task<Catalogue> FetchCatalogueAsync(string hash, string language, CancellationToken cancellation)
        {
            Task<Catalogue> Get(string query) =>
                Routes.CallAsync("GET", $"rulesets/{Routes.Segment(hash)}{query}", null, null, new Catalogue(), cancellation);
            if (language == "") return await Get("");
            try
            {
                return await Get("?language=" + Uri.EscapeDataString(language));
            }
            catch (CaromException error) when (error.Code == "bad_request")
            {
                // Release 0.1.0 refuses the query's key, and none of its rulesets has a language.
                Catalogue plain = await Get("");
                if (plain.Languages.Count > 0) throw;
                return plain;
            }
        }

        private void CloseSockets()
        {
            foreach (SocketDriver driver in Drivers.ToArray()) driver.Stop();
        }
    }
}
