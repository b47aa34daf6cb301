namespace Carom.Checks;

/// <summary>Slow matches and the ways into them, against a real server.</summary>
internal static class SlowChecks
{
    private static readonly TimeSpan Month = TimeSpan.FromDays(30);

    public static void OneClientHoldsThreeSlowMatchesAndALiveOneAndClosingConcedesNone(string url)
    {
        CaromClient client = Game.Guest(url, "Ada");
        CaromMatch[] held =
        [
            Game.Await(client.PlayBotAsync("duel", slow: new SlowClocks(Month, Month))),
            Game.Await(client.PlayScenarioAsync("duel", "tutorial", SlowClocks.Untimed)),
            Game.Await(client.PlayBotAsync("lanes", slow: SlowClocks.Default)),
            Game.Await(client.PlayBotAsync("duel")),
        ];
        Expect.Same((30.0, null, 1.0), (Days(held[0].TimeLeft), Days(held[1].TimeLeft), Days(held[2].TimeLeft)));
        Expect.Same(Month, held[0].Status.Seats[0].Reserve);
        Expect.Same(held[3], Game.Await(client.RejoinAsync()));
        client.Reconnect();
        Game.Until(() => held.All(match => match.Diagnostics.Reconnects > 0 && match.Connection == MatchConnection.Connected));

        foreach (CaromMatch match in held) match.Dispose();
        IReadOnlyList<MatchInfo> open = Game.Await(client.GetOpenMatchesAsync());
        Expect.Same("live slow slow slow", string.Join(' ', open.Select(info => info.Pace)));
        Expect.That(open[3].Seats[0].Awaited && open[3].Deadline == held[0].Status.Deadline);
        Game.PlayOut([.. open.Select(info => Game.Await(client.JoinAsync(info.MatchId)))]);
        Game.Until(() => Game.Await(client.GetOpenMatchesAsync()).Count == 0);

        Task tooLong = Game.Finished(client.PlayBotAsync("duel", slow: new SlowClocks(TimeSpan.FromDays(31))));
        Console.WriteLine($"        {Expect.Fails("bad_request", tooLong).Message}");
    }

    // The server must have tests/e2e/unity/rally.
    public static void AStandingPassAnswersForAnAbsentPlayerWhoThenSeesItAll(string url)
    {
        CaromClient ada = Game.Guest(url, "Ada"), bo = Game.Guest(url, "Bo");
        Invitation invitation = Game.Await(ada.InviteAsync("rally", slow: SlowClocks.Default));
        CaromMatch busy = Game.Await(bo.AcceptInvitationAsync(invitation.Code));
        CaromMatch away = Game.Await(ada.WaitForFriendAsync(invitation));
        foreach (CaromMatch seat in new[] { busy, away })
        {
            Expect.Same(CommandState.Resolved, Game.Await(seat.SetStandingPass(StandingPassKind.AllResponses).DoneAsync()));
        }
        if (away.CanMove) Game.Await(away.Pass().DoneAsync());
        ada.Dispose();

        var results = new List<int>();
        busy.Ready();
        Game.Await(busy.NextMoveAsync());
        busy.ViewChanged += result => results.Add(result.Revision);
        // The turn ends by the busy seat's own standing pass, once it has made as many plays as a turn allows.
        for (int turn = busy.View.Turn; busy.View.Turn == turn; Game.Until(() => busy.CanMove || busy.View.Turn > turn))
        {
            Expect.Same(CommandState.Resolved, Game.Await(busy.Play(busy.Options.Plays.Single()).DoneAsync()));
        }
        Expect.That(results.Count > Limits.TimelineResults);

        CaromClient restarted = CaromRunner.Create(url, new CaromSettings { Tokens = new PlayerPrefsTokenStore("Ada") }).Client;
        CaromMatch back = Game.Await(restarted.JoinAsync(Game.Await(restarted.GetOpenMatchesAsync()).Single().MatchId));
        using var timeline = new ResultTimeline(back);
        var played = new List<int>();
        timeline.ResultPlayed += result => played.Add(result.Revision);
        back.Ready();
        Expect.Same((0, StandingPassKind.AllResponses), (played.Count, back.Options.StandingPass));
        timeline.SkipAll();
        Expect.Same(string.Join(' ', results), string.Join(' ', played.TakeLast(results.Count)));
        Expect.Same((back.View, 0), (timeline.View, back.Diagnostics.ViewMismatches));
    }

    public static void AChallengeIsDeclinedOrAcceptedAndIsNotTakenForAnInvitation(string url)
    {
        CaromClient ada = Game.Guest(url, "Ada"), bo = Game.Guest(url, "Bo");
        Invitation invitation = Game.Await(ada.InviteAsync("duel", slow: SlowClocks.Default));
        Task<CaromMatch> friend = ada.WaitForFriendAsync(invitation);
        Game.Done(ada.DeclineChallengeAsync(Game.Await(bo.ChallengeAsync(ada.PlayerId, "lanes")).ChallengeId));
        Game.Await(ada.ChallengeAsync(bo.PlayerId, "duel", clocks: new SlowClocks(Month)));

        MatchChallenge got = Game.Await(bo.GetChallengesAsync())[0];
        Expect.Same(("Ada", Month), (got.FromName, got.Clocks.Turn));
        CaromMatch accepted = Game.Await(bo.AcceptChallengeAsync(got.ChallengeId));
        Expect.Same(
            $"accepted {accepted.Id}, declined ",
            string.Join(", ", Game.Await(ada.GetChallengesAsync()).Select(sent => $"{sent.State} {sent.MatchId}")));
        Expect.Same(Game.Await(bo.AcceptInvitationAsync(invitation.Code)).Id, Game.Await(friend).Id);
    }

    public static void ALobbyStartsASlowMatch(string url)
    {
        var clocks = new SlowClocks(TimeSpan.FromDays(3));
        CaromLobby lobby = Game.Await(Game.Guest(url, "Ada").OpenLobbyAsync("duel", slow: clocks));
        Expect.Same(("slow", clocks.Turn), (lobby.Info.Pace, lobby.Info.Clocks.Turn));
        Game.Done(lobby.AddBotAsync(1));
        Game.Done(lobby.SetReadyAsync());

        Expect.Same(3.0, Days(Game.Await(lobby.WaitForMatchAsync()).TimeLeft));
    }

    // The server must have a slow queue "letters".
    public static void TicketsArePairedWithNoSocket(string url)
    {
        CaromClient ada = Game.Guest(url, "Ada"), bo = Game.Guest(url, "Bo");
        Game.Await(ada.JoinQueueAsync("letters"));
        Expect.Same("letters", Game.Await(ada.GetProfileAsync()).Tickets.Single().Queue);
        Game.Done(ada.LeaveQueueAsync("letters"));
        Expect.Same(0, Game.Await(ada.GetProfileAsync()).Tickets.Count);

        foreach (CaromClient client in new[] { ada, bo }) Game.Await(client.JoinQueueAsync("letters"));
        Game.Until(() => Game.Await(ada.GetOpenMatchesAsync()).Count > 0);
        MatchInfo paired = Game.Await(bo.GetOpenMatchesAsync()).Single();
        Expect.Same(("letters", "slow"), (paired.Queue, paired.Pace));
    }

    private static double? Days(TimeSpan? span) => span == null ? null : Math.Round(span.Value.TotalDays, 1);
}
