using System.Globalization;
using System.Text.Json.Nodes;

namespace Carom.Checks;

/// <summary>Live text, languages and formats, with no real server.</summary>
internal static class TextChecks
{
    public static void TextsMatchTheVectorsThatEverySdkSharesWhateverTheDevicesMinusSign()
    {
        CultureInfo before = CultureInfo.CurrentCulture, swedish = (CultureInfo)before.Clone();
        swedish.NumberFormat.NegativeSign = "\u2212";
        CultureInfo.CurrentCulture = swedish;
        (Catalogue game, JsonArray cases) = Vectors("live_text");
        foreach (JsonNode vector in cases)
        {
            var entity = ProtoJson.Parse<GameEntity>(vector["entity"]);
            string Text(Func<int, int, string> mark) =>
                vector["ability"] != null ? game.TextOf(entity, game.Abilities[(int)vector["ability"] - 1], mark)
                : vector["mode"] != null ? game.TextOf(entity, game.Modes[(int)vector["mode"] - 1], mark)
                : game.TextOf(entity, mark);

            Expect.Same((string)vector["text"], Text(null), (string)vector["name"]);
            string marked = Text((present, printed) => FormattableString.Invariant($"[{present} for {printed}]"));
            Expect.Same((string)vector["marked"], marked, (string)vector["name"]);
        }
        CultureInfo.CurrentCulture = before;
    }

    public static void FormatsMatchTheVectorsThatEverySdkShares()
    {
        (Catalogue game, JsonArray cases) = Vectors("formats");
        foreach (JsonNode vector in cases)
        {
            game.DefaultFormat = (string)vector["default_format"];
            IEnumerable<CardInfo> allowed = game.Cards.Where(card => game.FormatAllows((string)vector["format"], card));
            Expect.Same(
                string.Join(' ', vector["allowed"].AsArray()), string.Join(' ', allowed.Select(card => card.Name)),
                (string)vector["name"]);
        }
        Expect.That(Expect.Throws<ArgumentException>(() => game.FormatAllows("wlid", game.Cards[0])).Message.Contains("wild"));
    }

    public static void WhatIsNotTranslatedIsShownAsTheRulesetHasIt()
    {
        var game = ProtoJson.Parse<Catalogue>("""
            {'answers': ['call', 'fold'], 'answer_titles': ['', 'Passen'], 'prompts': ['Bet', 'Keep'],
             'prompt_titles': ['Setze', ''], 'instructions': [{'original': 'Draw.', 'text': 'Ziehe.'}]}
            """);
        string Answer(int answer) => game.AnswerTitleOf(new Candidate { Answer = answer });
        string Prompt(int prompt) => game.PromptTitleOf(new Choice { Prompt = prompt });
        string Instruction(string text) => game.InstructionOf(new SeatOptions { Instruction = text });

        Expect.Same((null, "call", "Passen"), (Answer(0), Answer(1), Answer(2)));
        Expect.Same(("Setze", "Keep"), (Prompt(0), Prompt(1)));
        Expect.Same(("Ziehe.", "Pass.", ""), (Instruction("Draw."), Instruction("Pass."), Instruction("")));
    }

    public static void AViewKeepsItsFormatAndAPatchedEntityItsValues()
    {
        var view = ProtoJson.Parse<MatchView>("{'format': 2, 'entities': [{'id': 4, 'values': [{'name': 1, 'number': 7}]}]}");
        var result = ProtoJson.Parse<StepResult>("{'delta': {'patches': [{'id': 4, 'stats': [3]}]}}");
        result.ViewHash = ViewHash.Of(ProtoJson.Parse<MatchView>("{'entities': [{'id': 4, 'stats': [3]}]}"));

        MatchView next = view.After(result).With(new GameEntity { Id = 9 });
        Expect.That(next.Format == 2 && next.Find(4).Values is [{ Name: 1, Number: 7 }]);
    }

    public static void CataloguesAreKeptByHashAndLanguage()
    {
        var server = new ScriptedServer();
        string Ask(CaromClient client, string language) =>
            CatalogueIn(language, client, server, path => (200, new Catalogue { Title = path })).Result.Title;
        CaromClient client = server.SignedIn();

        string[] asked = [Ask(client, "pt-BR"), Ask(client, null), Ask(client, "a&b"), Ask(client, "pt-BR"), Ask(client, "")];
        Expect.Same(
            "rulesets/h?language=pt-BR rulesets/h rulesets/h?language=a%26b rulesets/h?language=pt-BR rulesets/h",
            string.Join(' ', asked));
        Expect.Same(3, server.Calls.Count(call => call.Path.StartsWith("rulesets/h")));
    }

    public static void ARefusedLanguageIsAnErrorOnlyInAGameThatHasLanguages()
    {
        Task<Catalogue> Ask(string plain)
        {
            var server = new ScriptedServer();
            return CatalogueIn("de", server.SignedIn(), server, path =>
                path.Contains('?') ? (400, new Problem { Code = "bad_request" }) : (200, ProtoJson.Parse<Catalogue>(plain)));
        }

        Expect.Same("Duel", Ask("{'title': 'Duel'}").Result.Title);
        Expect.Fails("bad_request", Ask("{'languages': ['en', 'de']}"));
    }

    public static void EveryWayToMakeAMatchNamesItsFormat()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        server.Answer = path => path == "challenges" ? (200, new ChallengeList()) : null;
        client.PlayBotAsync("duel", format: "a");
        server.Run(client);
        client.PlayBotsAsync("duel", new Seating(1, 1), format: "b");
        client.PlayScenarioAsync("duel", "tutorial", format: "c");
        client.PlayEncounterAsync("duel", "boss", format: "d");
        client.InviteAsync("duel", format: "e");
        client.OpenLobbyAsync("duel", format: "f");
        client.ChallengeAsync("bo", "duel", format: "g");

        Expect.Same("abcdefg", string.Concat(server.Calls.Where(call => call.Body != null).Select(call => call.Path switch
        {
            "matches" => Codec.Decode(call.Body, new StartMatch()).Format,
            "lobbies" => Codec.Decode(call.Body, new NewLobby()).Format,
            "challenges" => Codec.Decode(call.Body, new NewChallenge()).Format,
            _ => "",
        })));
    }

    public static void AServerOfTheFirstReleaseIsNotAskedForAFormat()
    {
        var server = new ScriptedServer();
        CaromClient client = server.SignedIn();
        server.Answer = _ => (404, new Problem { Code = "not_found" });
        Task starting = client.PlayBotAsync("duel", format: "standard");
        server.Run(client);

        Expect.That(Expect.Fails("server_too_old", starting).Message.Contains("no formats"));
        Expect.That(server.Calls.All(call => call.Path != "matches"));
    }

    private static (Catalogue, JsonArray) Vectors(string name)
    {
        JsonNode file = JsonNode.Parse(Repository.Read($"protocol/vectors/{name}.json"));
        Expect.That(file["cases"].AsArray().Count > 0);
        return (ProtoJson.Parse<Catalogue>(file["catalogue"]), file["cases"].AsArray());
    }

    private static Task<Catalogue> CatalogueIn(
        string language, CaromClient client, ScriptedServer server, Func<string, (int, IMessage)> answer)
    {
        var listed = ProtoJson.Parse<RulesetList>("{'rulesets': [{'name': 'duel', 'hash': 'h'}]}");
        server.Answer = path => path == "rulesets" ? (200, listed) : answer(path);
        client.Language = language;
        Task<Catalogue> asking = client.GetCatalogueAsync("duel");
        server.Run(client);
        Expect.That(asking.IsCompleted);
        return asking;
    }
}
