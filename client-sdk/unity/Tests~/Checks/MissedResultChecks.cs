namespace Carom.Checks;

/// <summary>Coming back to a slow match, on a scripted server that sends what was missed in pages.</summary>
internal static class MissedResultChecks
{
    private const int PageResults = 100;

    public static void ATimelinePlaysEveryMissedResultFromTheViewLastSeen()
    {
        (ScriptedServer server, CaromClient client, CaromMatch match) = Return(seen: 7, now: 507);
        using var timeline = new ResultTimeline(match);
        List<int> told = [], played = [];
        match.EventHappened += happened => told.Add(happened.Amount);
        timeline.EventPlayed += happened => played.Add(happened.Amount);
        var player = new Player.RandomPlayer(match);
        Expect.Same(508, match.View.Turn);

        server.Live.Say(ScriptedServer.Update(508));
        server.Run(client);
        match.Ready();
        server.Live.Say(ScriptedServer.Update(509));
        server.Run(client);
        Expect.That(told.SequenceEqual(Enumerable.Range(8, 502)) && played.Count == 0);

        timeline.SkipAll();
        Expect.That(played.SequenceEqual(told) && timeline.View == match.View);
        player.VerifySoFar();
    }

    public static void TheSeatCanMoveOnceItHasBeenToldWhatItMissed()
    {
        (_, _, CaromMatch match) = Return(seen: 0, now: 3);
        var told = new List<string>();
        match.ViewChanged += _ => told.Add($"{match.View.Turn} {match.CanMove}");
        match.OptionsChanged += _ => told.Add($"options {match.CanMove}");
        match.Ready();

        Expect.Same("1 False, 2 False, 3 False, 4 False, options True", string.Join(", ", told));
    }

    public static void WhatASuspendedAppMissedIsNotSkippedButLaterResultsAreBounded()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        CaromMatch match = server.Join(client);
        using var timeline = new ResultTimeline(match);
        match.Ready();
        timeline.Advance(0);
        client.Reconnect();
        server.Run(client, Limits.EagerGapMs * 2);
        SendPages(server, client, seen: 0, now: 300, withView: false, gapMs: 50);
        Expect.Same((301, 1), (match.View.Turn, timeline.View.Turn));

        timeline.SkipAll();
        for (int revision = 301; revision <= 500; revision++) server.Live.Say(ScriptedServer.Update(revision));
        server.Run(client);
        Expect.That(match.View.Turn - timeline.View.Turn <= Limits.TimelineResults);
    }

    // The pages come so slowly that a long absence takes more than Limits.JoinMs in all.
    private static (ScriptedServer, CaromClient, CaromMatch) Return(int seen, int now)
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        Task<CaromMatch> joining = client.JoinAsync("m");
        server.Run(client);
        server.Live.Say("{'config': {'ruleset_hash': 'h', 'fixed_timestep': 20}}");
        SendPages(server, client, seen, now, withView: true, gapMs: Limits.SilenceMs - 500);
        Expect.That(joining.IsCompleted);
        return (server, client, joining.Result);
    }

    private static void SendPages(ScriptedServer server, CaromClient client, int seen, int now, bool withView, int gapMs)
    {
        for (int from = seen; from < now; from += PageResults)
        {
            int to = Math.Min(now, from + PageResults);
            string results = string.Join(",", Enumerable.Range(from + 1, to - from).Select(ScriptedServer.Result));
            var frame = ProtoJson.Parse<ServerFrame>(
                $"{{'snapshot': {{'seat': 0, 'revision': {to}, 'results': [{results}], 'results_left': {now - to}, "
                + $"'view_hash': {ViewHash.Of(ScriptedServer.View(to))}, 'next_sequence_id': 1}}}}");
            if (withView && from == seen) frame.Snapshot.View = ScriptedServer.View(seen);
            if (to == now) frame.Snapshot.Options = new SeatOptions { Revision = now, CanEndTurn = true };
            server.Live.Unread.Enqueue(Codec.Encode(frame));
            server.Run(client, gapMs);
        }
    }
}
