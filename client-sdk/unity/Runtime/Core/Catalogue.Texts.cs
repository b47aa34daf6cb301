using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Carom
{
    // What to show the player: texts with live numbers, and texts in the catalogue's language.
    public sealed partial class Catalogue
    {
        /// <summary>The text of the entity's card with its present numbers, or null while it is face down.</summary>
        /// <param name="markChanged">
        /// Gets the present and the printed value of each number that has changed, and gives what to show for it.
        /// </param>
        public string TextOf(GameEntity entity, Func<int, int, string> markChanged = null) =>
            ShownCard(entity) is CardInfo card ? Fill(card.Text, card.LiveTextList, entity, markChanged) : null;

        /// <summary>The text of an ability, with the present numbers of the entity that has it.</summary>
        /// <param name="markChanged">As for an entity's own text.</param>
        public string TextOf(GameEntity holder, AbilityInfo ability, Func<int, int, string> markChanged = null) =>
            Fill(ability.Text, ability.LiveTextList, holder, markChanged);

        /// <summary>The text of a mode, with the present numbers of the entity that has it.</summary>
        /// <param name="markChanged">As for an entity's own text.</param>
        public string TextOf(GameEntity holder, ModeInfo mode, Func<int, int, string> markChanged = null) =>
            Fill(mode.Text, mode.LiveTextList, holder, markChanged);

        /// <summary>A choice's prompt in this catalogue's language.</summary>
        public string PromptTitleOf(Choice choice) => TitleAt(PromptTitlesList, choice.Prompt) ?? Prompts[choice.Prompt];

        /// <summary>The named answer that the candidate is, in this catalogue's language; null if it is something else.</summary>
        public string AnswerTitleOf(Candidate candidate) =>
            TitleAt(AnswerTitlesList, candidate.Answer - 1) ?? AnswerOf(candidate);

        /// <summary>A scenario's instruction in this catalogue's language; empty if there is none.</summary>
        public string InstructionOf(SeatOptions options) =>
            InstructionsList.Find(instruction => instruction.Original == options.Instruction)?.Text ?? options.Instruction;

        private static string TitleAt(List<string> titles, int index) =>
            (uint)index < titles.Count && titles[index] != "" ? titles[index] : null;

        // `value` is from 1, as in a TextPart.
        private static int? NumberIn(List<NamedValue> values, int value) =>
            value == 0 ? null : values?.Find(named => named.Name == value - 1)?.Number;

        private CardInfo ShownCard(GameEntity entity) => entity.Card is int card && (uint)card < Cards.Count ? Cards[card] : null;

        private bool TakesForm(int number, int form)
        {
            long size = Math.Abs((long)number);
            return (uint)(form - 1) < PluralForms.Count
                && PluralForms[form - 1].NumbersList.Contains((int)(size < 200 ? size : 100 + size % 100));
        }

        private string Fill(string text, List<TextPart> parts, GameEntity entity, Func<int, int, string> markChanged)
        {
            if (parts.Count == 0) return text;
            int Printed(int value) => NumberIn(ShownCard(entity)?.ValuesList, value) ?? 0;
            int Present(int value) => NumberIn(entity.ValuesList, value) ?? Printed(value);
            var filled = new StringBuilder();
            foreach (TextPart part in parts)
            {
                if (part.Form != 0 && !TakesForm(Present(part.FormOf), part.Form)) continue;
                filled.Append(part.Text);
                if (part.Value == 0) continue;
                (int present, int printed) = (Present(part.Value), Printed(part.Value));
                filled.Append(markChanged != null && present != printed
                    ? markChanged(present, printed)
                    : present.ToString(CultureInfo.InvariantCulture));
            }
            return filled.ToString();
        }
    }
}
