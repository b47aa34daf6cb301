using Carom.Player;

namespace Carom.Checks;

/// <summary>Matches of other than two seats, and the ways into them, against a real server.</summary>
internal static class TableChecks
{
    public static void FourPlayOnAfterOneConcedesWhoWatchesAndIsFree(string url)
    {
        CaromClient[] clients = Guests(url);
        CaromLobby host = Game.Await(clients[0].OpenLobbyAsync("bazaar", new Seating(1, 1, 1, 1)));
        CaromMatch[] seats = Start([host, .. clients[1..].Select(it => Game.Await(it.JoinLobbyAsync(host.Info.Code)))]);
        CaromMatch quitter = seats[2];
        RandomPlayer[] players = [.. seats.Select(seat => new RandomPlayer(seat))];
        foreach (CaromMatch seat in seats) seat.Ready();
        Game.Until(() => seats.Any(seat => seat.CanMove));

        quitter.Concede();
        Game.Until(() => seats.All(seat => seat.View.Seats[2].Eliminated));
        Expect.That(quitter.IsEliminated && !seats[1].IsEliminated && quitter.Outcome == null);
        Expect.Same("0 3", string.Join(' ', seats[1].View.OpponentsOf(1)));
        Expect.Same(CommandState.Failed, Game.Await(quitter.Pass().DoneAsync()));

        // The quitter is free to start a table of bots, and goes on watching the first.
        Game.Until(() => Game.Await(clients[2].GetProfileAsync()).MatchId == "");
        using CaromMatch next = Game.Await(clients[2].PlayBotsAsync("bazaar", new Seating(1, 1, 1)));
        Expect.Same(3, next.View.Seats.Count);

        Console.WriteLine($"        {Game.PlayOut(seats, players)}");
        Placing last = quitter.Outcome.PlacingOf(2);
        Expect.Same((4, SeatResult.Lost), (last.Rank, last.Result));
    }

    public static void ALobbyIsArrangedInTeamsAndPlayedToTheEnd(string url)
    {
        CaromClient[] clients = Guests(url);
        CaromLobby ada = Game.Await(clients[0].OpenLobbyAsync("carrom", new Seating(2, 2)));
        string heard = null;
        ada.Changed += info => heard = string.Join(",", info.Seats.Select(seat => seat.Name));
        CaromLobby Join(int client) => Game.Await(clients[client].JoinLobbyAsync(ada.Info.Code));
        CaromLobby bo = Join(1), cy = Join(2), di = Join(3);
        Game.Until(() => heard == "Ada,Bo,Cy,Di");

        Game.Done(di.LeaveAsync());
        Expect.Fails("forbidden", Game.Finished(bo.ClearSeatAsync(2)));
        Game.Done(ada.ClearSeatAsync(2));
        Expect.That(Game.Await(cy.WaitForMatchAsync()) == null && cy.Seat == null);
        Expect.Throws<InvalidOperationException>(() => cy.SetDeckAsync(null));
        int partner = Enumerable.Range(1, 3).First(seat => ada.Info.Seats[seat].Team == ada.Info.Seats[0].Team);
        if (bo.Seat != partner) Game.Done(bo.MoveToAsync(partner));
        foreach (int seat in Enumerable.Range(1, 3).Where(seat => seat != partner)) Game.Done(ada.AddBotAsync(seat));
        Expect.Fails("lobby_full", Game.Finished(clients[3].JoinLobbyAsync(ada.Info.Code)));

        bo.Dispose();
        bo = Game.Await(clients[1].RejoinLobbyAsync());
        Game.Done(bo.SetDeckAsync(null));
        CaromMatch[] seats = Start(ada, bo);
        Expect.Same((partner, partner), (seats[1].Seat, seats[0].View.TeammatesOf(0).Single()));
        Console.WriteLine($"        {Game.PlayOut(seats)}");
        Outcome end = seats[0].Outcome;
        Expect.That(end.Winner == null && end.PlacingOf(0).Result == end.PlacingOf(partner).Result);
    }

    // The server must have a queue "doubles" of carrom for two teams of two.
    public static void PartiesStayTogetherAndATeamWinsAsOne(string url)
    {
        string[] parties = ["north-side", "south-side", "south-side", "north-side"];
        Task<CaromMatch>[] waits = [.. Guests(url).Zip(parties, (client, party) => client.QueueAsPartyAsync("doubles", party, 2))];
        CaromMatch[] seats = [.. waits.Select(Game.Await)];
        Expect.Same(seats[3].Seat, seats[0].View.TeammatesOf(seats[0].Seat.Value).Single());

        foreach (CaromMatch seat in seats) seat.Ready();
        Game.Until(() => seats.Any(seat => seat.CanMove));
        seats[1].Concede();
        seats[2].Concede();
        Game.Until(() => seats.All(seat => seat.Outcome != null));
        Expect.Same("Won Lost Lost Won", string.Join(' ', seats.Select(seat => seat.Outcome.PlacingOf(seat.Seat).Result)));
    }

    public static void DelveIsPlayedAloneAndItsTutorialGivesInstructions(string url)
    {
        CaromClient client = Game.Guest(url, "Ada");
        Catalogue delve = Game.Await(client.GetCatalogueAsync("delve"));
        ScenarioInfo encounter = delve.ScenarioInfos.First(info => info.Deals && !info.BackendOnly);
        CaromMatch match = Game.Await(client.PlayEncounterAsync("delve", encounter.Name, delve.StarterDecks[^1], new Seating(1)));
        Expect.That(match.View.Seats.Count == 1 && !match.IsOpponentPresent);
        Console.WriteLine($"        {Game.PlayOut(match)}");
        Expect.Same(1, match.Outcome.PlacingOf(0).Rank);

        using CaromMatch tutorial = Game.Await(client.PlayScenarioAsync("delve", "tutorial"));
        tutorial.Ready();
        Expect.That(Game.Await(tutorial.NextMoveAsync()) && tutorial.Options.Instruction != "");
    }

    public static void ABotTakesTheSeatOfAPlayerWhoConcedes(string url)
    {
        CaromClient[] clients = Guests(url);
        CaromLobby host = Game.Await(clients[0].OpenLobbyAsync("bazaar", new Seating(1, 1, 1), botsTakeOver: true));
        CaromMatch[] seats = Start([host, .. clients[1..3].Select(it => Game.Await(it.JoinLobbyAsync(host.Info.Code)))]);
        CaromMatch quitter = seats[2];
        RandomPlayer[] players = [new(seats[0]), new(seats[1])];
        foreach (CaromMatch seat in seats) seat.Ready();
        Game.Until(() => seats.Any(seat => seat.CanMove));

        CommandHandle concession = quitter.Concede();
        Game.Until(() => quitter.Connection == MatchConnection.Closed && seats[0].Status.Seats[2].TakenByBot);
        Expect.Same((CommandState.Resolved, "forbidden"), (concession.State, quitter.Error.Code));
        Expect.That(!seats[0].View.Seats[2].Eliminated && !Game.Await(quitter.NextMoveAsync()));
        Expect.Fails("forbidden", Game.Finished(clients[2].JoinAsync(quitter.Id)));
        Expect.That(Game.Await(clients[2].RejoinAsync()) == null);

        Console.WriteLine($"        {Game.PlayOut(seats[..2], players)}");
        Expect.Same(SeatResult.Lost, seats[0].Outcome.PlacingOf(2).Result);
    }

    // The ruleset is tests/console/browser/rulesets/council.toml.
    public static void ASeatIsTargetedAndChosen(string url)
    {
        CaromMatch match = Game.Await(Game.Guest(url, "Ada").PlayBotsAsync("council", new Seating(2, 2)));
        match.Ready();
        PlayOption Card(string name)
        {
            Game.Await(match.NextMoveAsync());
            return match.Options.Plays.Single(play => match.Catalogue.CardOf(match.View.Find(play.Entity)).Name == name);
        }

        PlayOption banish = Card("banish");
        GameEntity[] targets = [.. banish.Targets.Select(match.View.Find)];
        Expect.Same("Seat 1, Seat 3", string.Join(", ", targets.Select(target => $"{target.Zone} {target.Owner}")));
        Game.Await(match.Play(banish, targets[1].Id).DoneAsync());
        Expect.That(match.View.Seats[3].Eliminated);

        Game.Await(match.Play(Card("bribe")).DoneAsync());
        Game.Await(match.NextMoveAsync());
        Expect.Same("0 1 2", string.Join(' ', match.Options.Choice.Candidates.Select(candidate => candidate.Seat)));
        Game.Await(match.Answer(2).DoneAsync());
        Expect.Same("3 3 33", string.Join(' ', match.View.Seats.Take(3).Select(seat => match.Catalogue.ResourceOf(seat.Resources, "gold"))));
    }

    private static CaromClient[] Guests(string url) => [.. new[] { "Ada", "Bo", "Cy", "Di" }.Select(name => Game.Guest(url, name))];

    private static CaromMatch[] Start(params CaromLobby[] members)
    {
        foreach (CaromLobby member in members) Game.Done(member.SetReadyAsync());
        return [.. members.Select(member => Game.Await(member.WaitForMatchAsync()))];
    }
}
