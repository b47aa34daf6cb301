namespace Carom.Checks;

/// <summary>Asking for a pace, and clocks of days, with no real server.</summary>
internal static class PaceChecks
{
    public static void ClocksOfThirtyDaysDoNotOverflow()
    {
        TimeSpan month = TimeSpan.FromDays(30);
        var clocks = new SlowClocks(month, TimeSpan.FromTicks(1));
        Expect.Same(ProtoJson.Hex(ProtoJson.Parse<SlowClocks>("{'turn_ms': 2592000000, 'reserve_ms': 1}")), ProtoJson.Hex(clocks));
        Expect.Same(month, clocks.Turn);
        var seat = ProtoJson.Parse<SeatStatus>("{'reserve_ms': 2592000000}");
        Expect.Same((month, int.MaxValue), (seat.Reserve, seat.ReserveMs));

        foreach (TimeSpan wrong in new[] { TimeSpan.FromTicks(-1), TimeSpan.FromDays(50) })
        {
            Expect.Throws<ArgumentOutOfRangeException>(() => _ = new SlowClocks(wrong));
        }
    }

    public static void AServerOfTheFirstReleaseIsNotAskedForASlowMatch()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        server.Answer = _ => (404, new Problem { Code = "not_found" });
        Task starting = client.PlayBotAsync("duel", slow: SlowClocks.Untimed);
        server.Run(client);

        Expect.Fails("server_too_old", starting);
        Expect.That(server.Calls.All(call => call.Path != "matches"));
    }

    public static void CallsWrittenForTheFirstReleaseStillAskForALiveMatch()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        CancellationToken token = CancellationToken.None;
        Func<string, Deck, string, CancellationToken, Task<CaromMatch>> group = client.PlayBotAsync;
        Task[] calls =
        [
            group("duel", null, "random", token), client.PlayBotAsync("duel", null), client.PlayBotAsync("duel", cancellation: token),
            client.PlayBotAsync("duel", null, "random", default), client.PlayScenarioAsync("duel", "tutorial", token),
            client.PlayScenarioAsync("duel", "tutorial", default), client.InviteAsync("duel", null, token),
            client.InviteAsync("duel", null, default),
        ];

        Expect.Same(calls.Length, server.Calls.Count(call => call.Path == "matches"));
        Expect.That(server.Calls.Skip(1).All(call => Codec.Decode(call.Body, new StartMatch()) is { Pace: null, Clocks: null }));
    }

    public static void TheRunnerRejoinsTheLiveMatchAlthoughASlowOneIsOpen()
    {
        var server = new ScriptedServer();
        CaromRunner runner = CaromRunner.Create(ScriptedServer.Url, server.Settings());
        runner.Client.SignInAsGuestAsync();
        server.Run(runner.Client);
        server.Join(runner.Client);
        server.Answer = path => path == "me" ? (200, new PlayerProfile { MatchId = "live" }) : ScriptedServer.Usual(path);
        CaromMatch rejoined = null;
        runner.Rejoined += match => rejoined = match;

        for (int frame = 0; frame < 20; frame++)
        {
            if (frame == 10) server.Greet(0);
            Engine.Frame(0.01f);
        }
        Expect.Same("live", rejoined?.Id);
    }
}
