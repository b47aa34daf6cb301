namespace Carom.Checks;

/// <summary>Sessions, requests, queues and the runner, on a scripted server.</summary>
internal static class ClientChecks
{
    public static void TwoRequestsWithAnExpiredTokenRenewItOnce()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        server.Answer = path => path == "sessions" ? (200, new Session { Token = "second" })
            : server.Calls[^1].Token == "Bearer first" ? (401, new Problem { Code = "token_expired" })
            : (200, new PlayerProfile());
        Task[] calls = [client.GetProfileAsync(), client.GetProfileAsync()];
        server.Run(client);

        Expect.That(calls.All(call => call.IsCompletedSuccessfully));
        Expect.Same(2, server.Calls.Count(call => call.Path == "sessions"));
    }

    public static void ARevokedSessionSignsThePlayerOut()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        server.Answer = path => (401, new Problem { Code = path == "sessions" ? "bad_token" : "token_expired" });
        Task call = client.GetProfileAsync();
        server.Run(client);

        Expect.Fails("signed_out", call);
        Expect.That(!client.IsSignedIn);
    }

    public static void ErrorsNameTheirCause()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        (int, IMessage)?[] answers =
            [(400, new Problem { Code = "bad_deck", Detail = "Too few cards." }), (502, null), (200, null), null];
        foreach (((int, IMessage)? answer, (string code, string words)) in answers.Zip(
            [("bad_deck", "Too few cards."), ("unreachable", "502"), ("bad_answer", "Carom server?"),
                ("unreachable", "15 s")]))
        {
            server.Answer = _ => answer;
            Task call = client.PlayBotAsync("duel");
            server.Run(client, Limits.RequestMs + 100);
            Expect.That(Expect.Fails(code, call).Message.Contains(words));
        }
        Expect.Throws<ArgumentException>(() => _ = new CaromClient("localhost:7700"));
    }

    public static void ARefusalCarriesWhatAGameShowsThePlayer()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        CaromException Refused(Problem problem)
        {
            server.Answer = _ => (403, problem);
            Task call = client.PlayBotAsync("duel");
            server.Run(client);
            return Expect.Fails(problem.Code, call);
        }
        CaromException TurnedAway(string reason, string code, int figure = 150)
        {
            Task finding = client.QueueAsync("duel");
            server.Run(client);
            server.Live.Say($"{{'bye': {{'reason': '{reason}', 'figure': {figure}}}}}");
            server.Run(client);
            return Expect.Fails(code, finding);
        }

        var ban = new PlayerBan { Reason = "Win trading", Until = 1_900_000_000_000 };
        Expect.That(Refused(new Problem { Code = "banned", Ban = ban })
            is { Ban: { Reason: "Win trading", Until: 1_900_000_000_000 }, LowestBuild: null });
        Expect.That(Refused(new Problem { Code = "update_required", LowestBuild = 7 }) is { Ban: null, LowestBuild: 7 });
        Expect.That(TurnedAway("UPDATE_REQUIRED", "update_required") is { LowestBuild: 150, RttMs: null });
        Expect.That(TurnedAway("UPDATE_REQUIRED", "update_required", figure: 0).LowestBuild == null);
        Expect.That(TurnedAway("LATENCY_TOO_HIGH", "latency_too_high") is { LowestBuild: null, RttMs: 150 });
    }

    public static void APlayersTextStaysTextInAnAddress()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        client.GetLeaderboardAsync("../a?b", 5, "x&limit=9#");

        Expect.Same("queues/..%2Fa%3Fb/leaderboard?limit=5&cursor=x%26limit%3D9%23", server.Calls[^1].Path);
        Expect.Throws<ArgumentException>(() => client.GetMatchInfoAsync(".."));
    }

    public static void ASignedDeckTravelsAsALoadoutAndAJwtAsItIs()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        client.PlayBotAsync("duel", Deck.FromLoadout("signed"));
        client.QueueAsync("duel", Deck.FromLoadout("signed"));
        client.SignInWithJwtAsync("studio", "Ada");
        client.LinkAccountAsync("studio");
        server.Run(client);

        Expect.That(Codec.Decode(server.Calls[1].Body, new StartMatch()) is { Loadout: "signed", Deck: null });
        Expect.That(server.Sockets[0].Heard[0].Hello is { Loadout: "signed", Deck: null });
        Expect.That(Codec.Decode(server.Calls[2].Body, new SignIn()) is { Jwt: "studio", Name: "Ada" });
        Expect.Same("studio", Codec.Decode(server.Calls[3].Body, new LinkAccount()).Jwt);
    }

    public static void NoWaitRunsOutWhileTheAppIsSuspended()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        Task<CaromMatch> joining = client.JoinAsync("m");
        server.NowMs += 600_000;
        server.Run(client, 1_000);
        Expect.That(!joining.IsCompleted);

        server.Run(client, Limits.JoinMs);
        Expect.Fails("unreachable", joining);
        Expect.That(server.Sockets.All(socket => socket.Disposed));
    }

    public static void ATaskCancelledFromAnotherThreadEndsOnTheMainOne()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        server.Answer = _ => null;
        using var cancel = new CancellationTokenSource();
        int? thread = null;
        client.GetProfileAsync(cancel.Token).Then(
            _ => { }, error => thread = error is OperationCanceledException ? Environment.CurrentManagedThreadId : 0);
        Exception fromAfar = null;
        var other = new Thread(() =>
        {
            cancel.Cancel();
            fromAfar = client.GetProfileAsync().Exception?.InnerException;
        });
        other.Start();
        other.Join();
        Expect.That(thread == null && fromAfar is InvalidOperationException);

        server.Run(client);
        Expect.Same(Environment.CurrentManagedThreadId, thread);
    }

    public static void WhenCancelAndPairingCrossTheGameIsToldWhichWon()
    {
        foreach (bool paired in new[] { true, false })
        {
            var server = new ScriptedServer();
            CaromClient client = server.SignedIn();
            using var cancel = new CancellationTokenSource();
            Task<CaromMatch> finding = client.QueueAsync("duel", cancellation: cancel.Token);
            server.Run(client);
            cancel.Cancel();
            server.Run(client);
            Expect.That(server.Live.Heard[^1].LeaveQueue != null && !finding.IsCompleted);

            server.Live.Say(paired ? "{'paired': {'match_id': 'm'}}" : "{'bye': {'reason': 'LEFT_QUEUE'}}");
            server.Run(client);
            server.Greet(0);
            server.Run(client);
            Expect.Same(paired ? TaskStatus.RanToCompletion : TaskStatus.Canceled, finding.Status);
        }
    }

    public static void ATaskThatIsCancelledByDisposingMayDisposeAgain()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        server.Answer = _ => null;
        client.GetProfileAsync().Then(_ => { }, _ => client.Dispose());
        Task other = client.GetProfileAsync();
        client.Dispose();

        Expect.That(other.IsCanceled);
    }

    public static void JoiningTwiceGivesOneMatchAndOneSocket()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        Task<CaromMatch> rejoining = client.RejoinAsync();
        CaromMatch match = server.Join(client);

        Expect.That(rejoining.IsCompleted && rejoining.Result == match && server.Sockets.Count == 1);
    }

    public static void AfterAKillTheRunnerRejoinsOnceTheServerAnswersAndTheGuestIsTheSame()
    {
        var server = new ScriptedServer();
        CaromRunner.Create(ScriptedServer.Url, server.Settings()).Client.SignInAsGuestAsync();
        Frames(server, 2);

        Engine.Launch();
        CaromRunner runner = CaromRunner.Create(ScriptedServer.Url, server.Settings());
        CaromMatch rejoined = null;
        runner.Rejoined += match => rejoined = match;
        server.Answer = _ => (502, null);
        Frames(server, 250);
        server.Answer = ScriptedServer.Usual;
        Frames(server, Limits.AskAgainMs / 10);
        server.Greet(4);
        Frames(server, 5);
        Expect.Same(5, rejoined.View.Turn);

        runner.Client.SignInAsGuestAsync();
        Expect.That(server.Calls[0].Body.SequenceEqual(server.Calls[^1].Body));
        Expect.That(!CaromRunner.Create("https://other.test").Client.IsSignedIn);
    }

    public static void ADamagedStoredSessionCountsAsNone()
    {
        foreach (string damaged in new[] { "not base64!", "//8=" })
        {
            new PlayerPrefsTokenStore(ScriptedServer.Url).Save("session", damaged);
            Expect.That(!CaromRunner.Create(ScriptedServer.Url).Client.IsSignedIn);
        }
    }

    public static void TheRunnerReconnectsAfterALongPauseAndClosesWhenDestroyed()
    {
        var server = new ScriptedServer();
        CaromRunner runner = CaromRunner.Create(ScriptedServer.Url, server.Settings());
        runner.Client.SignInAsGuestAsync();
        Frames(server, 2);
        Task<bool> moves = server.Join(runner.Client).NextMoveAsync();
        runner.ShowDiagnostics = true;
        Frames(server, 30);
        Expect.That(
            moves.Result && Engine.Drawn[0].Text.Contains($"view hash {ViewHash.Of(ScriptedServer.View(0)):x8}"));

        // The steady clock stands still, as on a sleeping phone.
        Engine.Broadcast("OnApplicationPause", true);
        Thread.Sleep(Limits.SuspendedMs + 50);
        Engine.Broadcast("OnApplicationFocus", true);
        Engine.Broadcast("OnApplicationPause", false);
        Frames(server, 2);
        Expect.Same(2, server.Sockets.Count);

        Task pending = runner.Client.GetProfileAsync();
        server.Answer = _ => null;
        Task unanswered = runner.Client.GetProfileAsync();
        UnityEngine.Object.Destroy(runner.gameObject);
        Expect.That(server.Live.Disposed && pending.IsCompleted && unanswered.IsCanceled);
    }

    private static void Frames(ScriptedServer server, int count)
    {
        for (; count > 0; count--, server.NowMs += 10) Engine.Frame(0.01f);
    }
}
