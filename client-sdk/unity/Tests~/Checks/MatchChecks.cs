namespace Carom.Checks;

/// <summary>A match as a game meets it, on a scripted server.</summary>
internal static class MatchChecks
{
    public static void NothingIsRaisedBeforeReadyWhichTellsAllThatIsThere()
    {
        (ScriptedServer server, CaromClient client, CaromMatch match, List<string> told) = Joined(ready: false);
        server.Live.Say(ScriptedServer.Update(1));
        server.Run(client);
        Expect.Same(0, told.Count);

        match.Ready();
        Expect.Same("added 2, Connected", string.Join(", ", told));
    }

    public static void ACallbackThatThrowsStopsNeitherItsNeighboursNorLaterMessages()
    {
        (ScriptedServer server, CaromClient client, CaromMatch match, _) = Joined();
        var amounts = new List<int>();
        match.EventHappened += _ => throw new InvalidOperationException();
        match.EventHappened += happened => amounts.Add(happened.Amount);
        server.Live.Say(ScriptedServer.Update(1));
        server.Live.Say(ScriptedServer.Update(2));
        server.Run(client);

        Expect.That(amounts is [1, 2] && server.Errors.Count == 2);
    }

    public static void ASendThatFailsIsMadeAgainOnANewSocket()
    {
        (ScriptedServer server, CaromClient client, CaromMatch match, List<string> told) = Joined();
        server.Live.Broken = true;
        CommandHandle command = match.EndTurn();
        Task<CommandState> done = command.DoneAsync();
        server.Run(client, 300);
        server.Greet(0);
        server.Run(client);
        server.Live.Say("{'rejected': {'sequence_id': 1, 'code': 'WRONG_TURN', 'message': 'Too late.'}}");
        server.Run(client);

        Expect.That(server.Sockets[0].Disposed && server.Live.Heard[^1].Command.Action.EndTurn != null);
        Expect.Same(
            (CommandState.Rejected, RejectionCode.WrongTurn, "Too late."),
            (done.Result, command.Rejection, command.Reason));
        Expect.Same("Reconnecting, Connected", string.Join(", ", told));
    }

    public static void AServerThatWentBackTakesTheMatchAndItsTimelineWithIt()
    {
        (ScriptedServer server, CaromClient client, CaromMatch match, _) = Joined();
        using var timeline = new ResultTimeline(match) { Speed = 0 };
        var (shown, lostTurns) = (new HashSet<int>(), new List<int>());
        timeline.EntityAdded += entity => shown.Add(entity.Id);
        timeline.EntityRemoved += entity => shown.Remove(entity.Id);
        match.Rewound += lost => lostTurns.Add(lost.Turn);
        for (int revision = 1; revision <= 3; revision++) server.Live.Say(ScriptedServer.Update(revision));
        server.Run(client);
        CommandHandle command = match.EndTurn();
        server.Live.CloseReason = "reset";
        server.Run(client, 300);
        server.Greet(1);
        server.Run(client);

        Expect.That(lostTurns is [4] && command.State == CommandState.Failed && match.CanMove);
        Expect.Same(4, timeline.View.Turn);
        timeline.Advance(0);
        Expect.Same((2, 2, 2), (match.View.Turn, timeline.View.Turn, shown.Single()));
    }

    public static void GarbageDoublesAndAReconnectTellNothingTwice()
    {
        (ScriptedServer server, CaromClient client, _, List<string> told) = Joined();
        server.Live.Unread.Enqueue([0xff, 0xff]);
        server.Live.Say(ScriptedServer.Update(1));
        server.Live.Say(ScriptedServer.Update(1));
        server.Live.CloseReason = "reset";
        server.Run(client, 300);
        server.Live.Say(
            $"{{'snapshot': {{'revision': 2, 'view_hash': {ViewHash.Of(ScriptedServer.View(2))}, 'results': [{ScriptedServer.Result(1)}, {ScriptedServer.Result(2)}]}}}}");
        server.Run(client);

        Expect.Same(
            "event 1, removed 1, added 2, Reconnecting, event 2, removed 2, added 3, Connected", string.Join(
                ", ", told));
    }

    public static void AFrameWithAddedFieldsAtEveryDepthStillGivesTheRightHash()
    {
        static byte[] Field(int number, byte[] inner) =>
            [(byte)(number << 3 | 2), (byte)inner.Length, .. inner, 0xf8, 0x07, 0x01];

        (ScriptedServer server, CaromClient client, CaromMatch match, _) = Joined();
        // Field 500, of three bytes.
        byte[] entity = [.. Codec.Encode(new GameEntity { Id = 2 }), 0xa2, 0x1f, 3, 1, 2, 3];
        byte[] delta =
            [.. Codec.Encode(ProtoJson.Parse<ViewDelta>("{'turn': 2, 'removed': [1]}")), .. Field(4, entity)];
        byte[] result = [.. Codec.Encode(new StepResult { Revision = 1, ViewHash = ViewHash.Of(ScriptedServer.View(1)) }), .. Field(5, delta)];
        server.Live.Unread.Enqueue(Field(6, Field(1, result)));
        server.Run(client);

        Expect.Same((2, 0), (match.View.Turn, match.Diagnostics.ViewMismatches));
    }

    public static void AWrongHashIsCountedAndMended()
    {
        (ScriptedServer server, CaromClient client, CaromMatch match, List<string> told) = Joined();
        server.Live.Say("{'update': {'result': {'revision': 1, 'view_hash': 5}}}");
        server.Run(client);
        Expect.Same(1, server.Live.Heard[^1].Resync.MismatchRevision);
        server.Greet(1);
        server.Run(client);

        Expect.Same(("removed 1, added 2", 1), (string.Join(", ", told), match.Diagnostics.ViewMismatches));
    }

    public static void AfterMinutesAsleepStaleFramesDoNotPassForALiveLink()
    {
        (ScriptedServer server, CaromClient client, _, _) = Joined();
        server.Live.Say("{'ping': {}}");
        server.NowMs += 600_000;
        server.Run(client);

        Expect.That(server.Sockets.Count == 2 && server.Live.Heard[0].Hello.Since == 0);
    }

    public static void AClientThatWasReplacedInItsSleepStaysAway()
    {
        (ScriptedServer server, CaromClient client, CaromMatch match, _) = Joined();
        server.Live.Say("{'bye': {'reason': 'REPLACED'}}");
        server.NowMs += 600_000;
        client.Reconnect();
        server.Run(client, 1_000);

        Expect.Same((1, "replaced", MatchConnection.Closed), (server.Sockets.Count, match.Error.Code, match.Connection));
        CommandHandle late = match.EndTurn();
        server.Run(client);
        Expect.Same(CommandState.Failed, late.State);
    }

    public static void AnExpiredTokenIsRenewedThroughAnOutageAndTheMatchGoesOn()
    {
        (ScriptedServer server, CaromClient client, _, _) = Joined();
        server.Answer = _ => (502, null);
        server.Live.Say("{'bye': {'reason': 'TOKEN_EXPIRED'}}");
        server.Run(client, 120_000);
        server.Answer = _ => (200, new Session { Token = "second" });
        server.Run(client, 11_000);

        Expect.Same("refresh", Codec.Decode(server.Calls[^1].Body, new SignIn()).RefreshToken);
        Expect.Same("second", server.Sockets[1].Heard[0].Hello.Token);
    }

    public static void ADragsPreviewsAreThinnedAndItsLastOneIsAsked()
    {
        (ScriptedServer server, CaromClient client, CaromMatch match, _) = Joined();
        var previews = Enumerable.Range(1, 10)
            .Select(x => match.PreviewAsync(match.Options.Plays[0], aim: new ArenaPoint(x, 0))).ToList();
        server.Run(client, Limits.PreviewGapMs + 20);
        server.Live.Say("{'preview': {'id': 10}}");
        server.Run(client);

        Expect.That(server.Live.Heard.Select(frame => frame.Preview?.Play.Aim.X).ToArray() is [null, 1, 10]);
        Expect.That(previews.All(task => task.IsCompleted) && previews.Count(task => task.Result != null) == 1);
    }

    public static void TimeLeftWaitsForPlaybackAndStopsAtZero()
    {
        (ScriptedServer server, CaromClient client, CaromMatch match, _) = Joined();
        Expect.That(match.TimeLeft == null);
        server.Live.Say(
            $"{{'status': {{'serial': 1, 'clock_starts': {server.NowMs + 1_000}, 'deadline': {server.NowMs + 4_000}, 'seats': [{{}}, {{'present': true}}]}}}}");
        foreach ((int ms, double left) in new[] { (500, 3.0), (1_500, 2), (3_000, 0) })
        {
            server.Run(client, ms);
            Expect.Same(left, match.TimeLeft.Value.TotalSeconds);
        }
        Expect.That(match.IsOpponentPresent);
    }

    public static void ACallbackMayDisposeOfTheMatch()
    {
        (ScriptedServer server, CaromClient client, CaromMatch match, List<string> told) = Joined();
        CommandHandle command = match.EndTurn();
        Task<bool> next = match.NextMoveAsync();
        match.EntityRemoved += _ => match.Dispose();
        server.Live.Say(ScriptedServer.Update(1));
        server.Run(client);

        Expect.Same("event 1, removed 1", string.Join(", ", told));
        Expect.That(
            server.Live.Disposed && command.State == CommandState.Unknown && !next.Result && client.Drivers.Count == 0);
    }

    public static void ATimelineThatIsNeverAdvancedStaysBounded()
    {
        (ScriptedServer server, CaromClient client, CaromMatch match, _) = Joined();
        using var timeline = new ResultTimeline(match);
        for (int revision = 1; revision <= 200; revision++) server.Live.Say(ScriptedServer.Update(revision));
        server.Run(client);

        Expect.That(match.View.Turn - timeline.View.Turn <= Limits.TimelineResults);
        timeline.Advance(0);
        Expect.Same(match.View, timeline.View);
    }

    private static (ScriptedServer, CaromClient, CaromMatch, List<string>) Joined(bool ready = true)
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        CaromMatch match = server.Join(client);
        if (ready) match.Ready();
        var told = new List<string>();
        match.EntityAdded += entity => told.Add($"added {entity.Id}");
        match.EntityRemoved += entity => told.Add($"removed {entity.Id}");
        match.EventHappened += happened => told.Add($"event {happened.Amount}");
        match.ConnectionChanged += state => told.Add($"{state}");
        return (server, client, match, told);
    }
}
