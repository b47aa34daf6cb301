using System;
using System.Collections.Generic;

namespace Carom
{
    // Looks up what the wire names by index, and what a designer names by word.
    public sealed partial class Catalogue
    {
        private static readonly GameMemory NoMemory = new();

        private List<string> _zoneNames, _formatNames;

        /// <summary>The entity's card, or null while it is face down.</summary>
        public CardInfo CardOf(GameEntity entity) => entity.Card is int card ? Cards[card] : null;

        /// <summary>The event's cue, or null if it has none.</summary>
        public CueInfo CueOf(GameEvent happened) => happened.Cue > 0 ? Cues[happened.Cue - 1] : null;

        /// <summary>The phase that is running in a view; null between phases, and in a game with none.</summary>
        public PhaseInfo PhaseOf(MatchView view) => view.Window?.Phase > 0 ? Phases[view.Window.Phase - 1] : null;

        /// <summary>The declared zone that the entity is in, or null if it is in a built-in one.</summary>
        public ZoneInfo ZoneOf(GameEntity entity) => entity.DeclaredZone > 0 ? Zones[entity.DeclaredZone - 1] : null;

        /// <summary>The mode that the option plays, or null if its card or ability has no modes.</summary>
        public ModeInfo ModeOf(PlayOption option) => option.Mode > 0 ? Modes[option.Mode - 1] : null;

        /// <summary>The named answer that the candidate is, such as "fold", or null if it is something else.</summary>
        public string AnswerOf(Candidate candidate) => candidate.Answer > 0 ? Answers[candidate.Answer - 1] : null;

        /// <summary>Whether a deck of this format may have this card or hero.</summary>
        /// <param name="format">Its name; null or empty for the default one.</param>
        /// <exception cref="ArgumentException">The ruleset has no such format.</exception>
        public bool FormatAllows(string format, CardInfo card)
        {
            if (string.IsNullOrEmpty(format)) format = DefaultFormat;
            if (format == "") return true;
            FormatInfo found = Formats[IndexOf(_formatNames ??= FormatsList.ConvertAll(info => info.Name), format, "format")];
            // By name, since the card may come from this catalogue in another language.
            return (card.Set == "" || found.SetsList.Contains(card.Set))
                && !found.BannedList.Exists(banned => Cards[banned].Name == card.Name);
        }

        /// <summary>The terrain of a cell, or null if it is plain or there is no such cell.</summary>
        public CardInfo TerrainOf(int cell) =>
            cell > 0 && cell <= Grid?.Terrain.Count && Grid.Terrain[cell - 1] > 0 ? Cards[Grid.Terrain[cell - 1] - 1] : null;

        /// <summary>The entity's stat of this name, such as "health".</summary>
        /// <exception cref="ArgumentException">The ruleset has no such stat.</exception>
        public int StatOf(GameEntity entity, string stat) => entity.Stat(IndexOf(StatsList, stat, "stat"));

        /// <summary>Whether the entity has the tag of this name, such as "taunt".</summary>
        /// <exception cref="ArgumentException">The ruleset has no such tag.</exception>
        public bool HasTag(GameEntity entity, string tag) => entity.TagsList.Contains(IndexOf(TagsList, tag, "tag"));

        /// <summary>
        /// The resource of this name, such as "mana", in <see cref="SeatView.Resources"/>,
        /// <see cref="SeatOptions.Resources"/> or a cost.
        /// </summary>
        /// <exception cref="ArgumentException">The ruleset has no such resource.</exception>
        public int ResourceOf(IReadOnlyList<int> amounts, string resource) =>
            AmountAt(amounts, IndexOf(ResourcesList, resource, "resource"));

        /// <summary>The memory of this name among an entity's or a seat's. It is empty if it holds nothing.</summary>
        /// <exception cref="ArgumentException">The ruleset has no such memory.</exception>
        public GameMemory MemoryOf(IReadOnlyList<GameMemory> memories, string memory)
        {
            int name = IndexOf(MemoriesList, memory, "memory");
            for (int i = 0; i < memories.Count; i++)
            {
                if (memories[i].Name == name) return memories[i];
            }
            return NoMemory;
        }

        /// <summary>A new list of what a view shows of the declared zone of this name, in the zone's order.</summary>
        /// <param name="seat">Only this seat's or its team's, unless the zone is shared. With none, every seat's.</param>
        /// <exception cref="ArgumentException">The ruleset declares no such zone.</exception>
        public List<GameEntity> CardsIn(MatchView view, string zone, int? seat = null)
        {
            int index = IndexOfZone(zone);
            if (Zones[index].OfTeam && seat != null) seat = view.FirstOfTeam(seat.Value);
            return view.CardsIn(CardZone.Declared, Zones[index].Shared ? null : seat)
                .FindAll(entity => entity.DeclaredZone == index + 1);
        }

        /// <summary>How many cards are in the declared zone of this name, whether the view shows them or not.</summary>
        /// <param name="seat">Only this seat's or its team's, unless the zone is shared. With none, every seat's.</param>
        /// <exception cref="ArgumentException">The ruleset declares no such zone.</exception>
        public int CountIn(MatchView view, string zone, int? seat = null)
        {
            int index = IndexOfZone(zone), count = 0;
            if (Zones[index].Shared) return AmountAt(view.ZoneCounts, index);
            for (int i = 0; i < view.Seats.Count; i++)
            {
                // Each of a team's seats shows the count of the team's zone.
                bool isRepeat = Zones[index].OfTeam && view.FirstOfTeam(i) != i;
                if (seat == null ? !isRepeat : seat == i) count += AmountAt(view.Seats[i].ZoneCounts, index);
            }
            return count;
        }

        // The wire leaves out the zeros at the end of a list of amounts.
        private static int AmountAt(IReadOnlyList<int> amounts, int index) => index < amounts.Count ? amounts[index] : 0;

        private int IndexOfZone(string zone) =>
            IndexOf(_zoneNames ??= ZonesList.ConvertAll(info => info.Name), zone, "declared zone");

        private int IndexOf(List<string> names, string name, string what)
        {
            int index = names.IndexOf(name);
            if (index >= 0) return index;
            throw new ArgumentException($"{Name} has no {what} \"{name}\". It has: {string.Join(", ", names)}.");
        }
    }
}
