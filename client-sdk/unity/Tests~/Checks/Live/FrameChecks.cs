using Carom.Player;

namespace Carom.Checks;

/// <summary>Games that need protocol level 2, played to the end by two clients that know no rules.</summary>
internal static class FrameChecks
{
    public static void RiposteIsPlayedThroughItsPhases(string url) => Play(url, "riposte", "pass");

    public static void BazaarIsPlayedWithItsMarket(string url) => Play(url, "bazaar", "pass");

    public static void TacticsIsPlayedOnItsGrid(string url) => Play(url, "tactics", "cell");

    public static void CarromIsPlayedByPlacingAndFlicking(string url) => Play(url, "carrom", "place");

    /// <summary>The ruleset is in tests/e2e/unity/sampler.</summary>
    public static void EveryOtherKindOfPlayAndChoiceIsRun(string url) => Play(
        url, "sampler", "mode", "targets", "amount", "slot", "cell", "response", "chosen_number", "chosen_answer",
        "chosen_cell", "chosen_order");

    private static void Play(string url, string game, params string[] kinds)
    {
        CaromClient ada = Game.Guest(url, "Ada"), bo = Game.Guest(url, "Bo");
        Invitation invitation = Game.Await(ada.InviteAsync(game));
        using CaromMatch steady = Game.Await(bo.AcceptInvitationAsync(invitation.Code));
        var moves = new RandomMoves(5);
        using var restless = new RejoiningSeat(ada, steady.Id, moves);
        var player = new RandomPlayer(steady, moves);
        using var timeline = new ResultTimeline(steady);
        if (steady.View.Window != null) steady.SetStandingPass(StandingPassKind.WhenIdle);
        steady.Ready();

        Game.Until(() =>
        {
            if (steady.CanMove) player.Move();
            restless.MoveIfAsked();
            timeline.SkipAll();
            return steady.Error != null || restless.Match.Error != null
                || (steady.Outcome != null && restless.Match.Outcome != null);
        });

        restless.Player.Verify();
        Console.WriteLine($"        {player.Verify()} rejoins={restless.Rejoins} ran={string.Join(',', moves.KindsRun)}");
        Expect.That(restless.Rejoins > 0 && restless.Reconnects > 0);
        Expect.Same("", string.Join(" ", kinds.Except(moves.KindsRun)));
        Expect.Same(steady.View, timeline.View);

        using var replay = new ResultTimeline(Game.Await(bo.GetReplayAsync(steady.Id)));
        replay.SkipAll();
        Expect.Same((steady.View.Turn, steady.View.WindowId), (replay.View.Turn, replay.View.WindowId));
    }

    /// <summary>
    /// A seat that starts afresh the first time that it is asked to move in each kind of window, and then loses its
    /// socket with that move on the way.
    /// </summary>
    private sealed class RejoiningSeat : IDisposable
    {
        private readonly HashSet<(int? Phase, bool? Response, bool Choice)> _seen = [];
        private readonly CaromClient _client;
        private readonly RandomMoves _moves;

        public RejoiningSeat(CaromClient client, string matchId, RandomMoves moves)
        {
            (_client, _moves) = (client, moves);
            Join(matchId);
        }

        public CaromMatch Match { get; private set; }
        public RandomPlayer Player { get; private set; }
        public int Rejoins => _seen.Count;
        public int Reconnects => Match.Diagnostics.Reconnects;

        public void MoveIfAsked()
        {
            if (!Match.CanMove) return;
            PlayWindow window = Match.View.Window;
            bool isNewKind = _seen.Add((window?.Phase, window?.Response, Match.Options.Choice != null));
            if (isNewKind)
            {
                Player.VerifySoFar();
                Match.Dispose();
                Join(Match.Id);
            }
            if (Match.CanMove) Player.Move();
            if (isNewKind) _client.Reconnect();
        }

        public void Dispose() => Match.Dispose();

        private void Join(string matchId)
        {
            Match = Game.Await(_client.JoinAsync(matchId));
            Player = new RandomPlayer(Match, _moves);
            Match.Ready();
        }
    }
}
