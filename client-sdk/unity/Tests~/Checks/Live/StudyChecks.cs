namespace Carom.Checks;

/// <summary>The ruleset is in tests/e2e/sdk_texts/study.</summary>
internal static class StudyChecks
{
    public static void ACardsTextFollowsTheMatchInThePlayersLanguage(string url)
    {
        CaromClient client = Game.Guest(url, "Ada");
        client.Language = "ru-KZ";
        using CaromMatch match = Game.Await(client.PlayScenarioAsync("study", "lesson", format: "standard"));
        Catalogue study = match.Catalogue;
        var changed = new List<string>();
        match.Ready();
        Expect.That(Game.Await(match.NextMoveAsync()));
        int kept = match.Options.Plays[1].Entity;
        match.EntityChanged += (_, entity) =>
        {
            if (entity.Id == kept) changed.Add(study.TextOf(entity, (present, printed) => $"<{printed} to {present}>"));
        };

        Expect.Same(("ru", "standard"), (study.Language, match.Config.Format));
        Expect.Same("Сыграйте писца.", study.InstructionOf(match.Options));
        Expect.Same("Писец", study.Cards.Single(card => study.FormatAllows(match.Config.Format, card)).Title);
        Game.Done(match.Play(match.Options.Plays[0]).DoneAsync());
        Expect.Same("Хранит <1 to 5> страниц.", changed.Single());
        Expect.Same("standard", study.Formats[match.View.Format - 1].Name);
    }
}
