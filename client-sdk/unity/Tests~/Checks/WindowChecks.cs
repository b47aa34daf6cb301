namespace Carom.Checks;

/// <summary>Which window a game's commands name, on a scripted server.</summary>
internal static class WindowChecks
{
    public static void APlayNamesItsOptionsWindowAndAPassTheWindowThatWasShown()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        CaromMatch match = server.Join(client);
        Open(server, client, revision: 1, window: 7, "{'entity': 1}");
        (MatchView shown, PlayOption held) = (match.View, match.Options.Plays[0]);
        Open(server, client, revision: 2, window: 8, "{'entity': 1}");

        match.Play(held);
        match.Pass(shown);
        match.Play(new PlayDraft(match.Options.Plays[0]));
        match.EndTurn();

        Expect.Same("7 7 8 8", WindowsNamed(server));
    }

    public static void ASeatThatOwesAPlayOrAnAnswerCannotPass()
    {
        static bool CanPass(string more) => ProtoJson.Parse<SeatOptions>($"{{'can_end_turn': true{more}}}").CanPass;

        Expect.Same((true, false, false), (CanPass(""), CanPass(", 'must_play': true"), CanPass(", 'choice': {}")));
    }

    private static void Open(ScriptedServer server, CaromClient client, int revision, int window, string option)
    {
        string change = $"'turn': 1, 'window': {{'id': {window}}}";
        var after = ProtoJson.Parse<MatchView>($"{{{change}, 'entities': [{{'id': 1}}]}}");
        server.Live.Say(
            $"{{'update': {{'options': {{'revision': {revision}, 'can_end_turn': true, 'plays': [{option}]}}, "
            + $"'result': {{'revision': {revision}, 'delta': {{{change}}}, 'view_hash': {ViewHash.Of(after)}, "
            + $"'extended_hash': {ViewHash.Extended(after)}}}}}}}");
        server.Run(client);
    }

    private static string WindowsNamed(ScriptedServer server) =>
        string.Join(" ", server.Live.Heard.Where(frame => frame.Command != null).Select(frame => frame.Command.Window));
}
