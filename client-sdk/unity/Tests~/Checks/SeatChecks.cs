namespace Carom.Checks;

internal static class SeatChecks
{
    private static readonly MatchView Table = ProtoJson.Parse<MatchView>("""
        {'seats': [{'team': 1, 'zone_counts': [2]}, {'team': 2, 'zone_counts': [5], 'eliminated': true},
                   {'team': 1, 'zone_counts': [2]}, {'team': 2, 'zone_counts': [5]}, {'team': 3}],
         'entities': [{'id': 6, 'zone': 'DECLARED', 'declared_zone': 1},
                      {'id': 7, 'zone': 'DECLARED', 'declared_zone': 1, 'owner': 1}]}
        """);

    public static void SidesFollowTheTeamsAndLeaveOutWhoIsEliminated()
    {
        static string Sides(MatchView view, int seat) =>
            $"{string.Join(' ', view.TeammatesOf(seat))} / {string.Join(' ', view.OpponentsOf(seat))}";

        Expect.Same(("0 / 3 4", " / 0 2 4", "3 / 0 2 4"), (Sides(Table, 2), Sides(Table, 3), Sides(Table, 1)));
        Expect.Same(" / 0", Sides(ProtoJson.Parse<MatchView>("{'seats': [{}, {}]}"), 1));
    }

    public static void ATeamsZoneIsFoundFromAnyOfItsSeatsAndCountedOnce()
    {
        var game = ProtoJson.Parse<Catalogue>("{'zones': [{'name': 'chest', 'of_team': true}]}");
        (string, int) Chest(int? seat) =>
            (string.Join(' ', game.CardsIn(Table, "chest", seat).Select(card => card.Id)), game.CountIn(Table, "chest", seat));

        Expect.Same((("6", 2), ("7", 5), ("", 0), ("6 7", 7)), (Chest(2), Chest(3), Chest(4), Chest(null)));
    }

    public static void EverySeatHasAPlacingUnlessTheEndHasNoResult()
    {
        static string Placings(string outcome) => string.Join(", ",
            new int?[] { 0, 1, null }.Select(ProtoJson.Parse<Outcome>(outcome).PlacingOf).Select(it => $"{it?.Rank}{it?.Result}"));

        Expect.Same(
            "3Lost, 1Won, ",
            Placings("{'reason': 'RULES', 'placings': {'seats': [{'rank': 3, 'result': 'LOST'}, {'rank': 1, 'result': 'WON'}]}}"));
        Expect.Same("2Lost, 1Won, ", Placings("{'reason': 'CONCEDED', 'winner': 1}"));
        Expect.Same("1Drew, 1Drew, ", Placings("{'reason': 'RULES'}"));
        Expect.Same("1Lost, 1Lost, ", Placings("{'reason': 'FORFEITED'}"));
        Expect.Same(", , ", Placings("{'reason': 'ABORTED'}"));
    }

    public static void ALobbyWaitsOutAHeldRequestAndAnOutageAndEndsWhenItIsGone()
    {
        static (int, IMessage) Lobby(int revision) =>
            (200, ProtoJson.Parse<LobbyInfo>($"{{'code': 'K7', 'revision': {revision}, 'seats': [{{}}, {{'player_id': 'ada'}}]}}"));

        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        int Asked() => server.Calls.Count(call => call.Path.Contains("?after="));
        server.Answer = path => path == "lobbies/K7/join" ? Lobby(4) : null;
        Task<CaromLobby> joining = client.JoinLobbyAsync("K7");
        server.Run(client, 25_000);
        Expect.Same((1, 1), (Asked(), joining.Result.Seat));
        var revisions = new List<int>();
        joining.Result.Changed += info => revisions.Add(info.Revision);
        Task<CaromMatch> waiting = joining.Result.WaitForMatchAsync();

        server.Answer = _ => (502, null);
        server.Run(client, 15_000);
        Expect.That(Asked() is > 3 and < 9 && !waiting.IsCompleted);

        // The server moves on, and then goes back.
        server.Answer = path => path.EndsWith("=4") ? Lobby(6) : Lobby(5);
        server.Run(client, 3_000);
        Expect.Same("6 5", string.Join(' ', revisions));

        server.Answer = _ => (404, new Problem { Code = "not_found" });
        server.Run(client, 2_000);
        Expect.That(waiting.IsCompleted && waiting.Result == null && server.Errors.Count == 0);
    }
}
