using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Carom.Samples
{
    /// <summary>The options as cards: press one, drag into the arena to aim it, and let go.</summary>
    internal sealed class DuelHand
    {
        private const float CardHeight = 96;
        private const float FullPowerUnits = 4;

        private readonly CaromMatch _match;
        private readonly DuelArena _arena;
        private PlayOption _held;

        public DuelHand(CaromMatch match, DuelArena arena)
        {
            _match = match;
            _arena = arena;
            // The turn may run out in the middle of a drag.
            match.ViewChanged += _ => Release(Stance.Rest);
            match.Rewound += _ => Hint = "The server lost the last moves. Play them again";
        }

        public string Hint { get; private set; } = "Drag a card into the arena";

        public void Draw(DuelPointer input)
        {
            if (_match.Options.Choice is Choice choice)
            {
                DrawChoice(choice, input);
                return;
            }
            IReadOnlyList<PlayOption> plays = _match.Options.Plays;
            for (int i = 0; i < plays.Count; i++)
            {
                Rect place = Place(i, plays.Count);
                GUI.enabled = plays[i].IsOpen;
                GUI.Box(place, Describe(plays[i]));
                GUI.enabled = true;
                if (!input.Pressed || !plays[i].IsOpen || !place.Contains(input.Position)) continue;
                _held = plays[i];
                // The wind-up starts before anything is sent, and hides the round trip.
                _arena.Stance = Stance.WindUp;
            }
            if (_held == null) return;
            if (input.Moved) Preview(_arena.ToUnits(input.Position));
            if (!input.Released) return;
            if (input.Position.y < Screen.height - CardHeight) Play(_arena.ToUnits(input.Position));
            else Release(Stance.Rest);
        }

        private void Play(Vector2 pointer)
        {
            int target = TargetNear(pointer);
            CommandHandle command = _match.Play(_held, target, aim: Aim(target, pointer));
            Release(Stance.WindUp);
            command.Changed += state =>
            {
                if (state == CommandState.Acked) _arena.Stance = Stance.FollowThrough;
                else if (_arena.Stance == Stance.WindUp) _arena.Stance = Stance.Rest;
                Hint = command.Reason ?? (state == CommandState.Planned ? "Planned. Play more, or end the turn" : "");
            };
        }

        private void Preview(Vector2 pointer)
        {
            PlayOption option = _held;
            int target = TargetNear(pointer);
            _match.PreviewAsync(option, target, aim: Aim(target, pointer)).Then(
                preview =>
                {
                    if (preview != null && _held == option) _arena.ShowPreview(preview);
                },
                _ => _arena.ShowPreview(null));
        }

        private void Release(Stance stance)
        {
            if (_held == null) return;
            _held = null;
            _arena.Stance = stance;
            _arena.ShowPreview(null);
        }

        private int TargetNear(Vector2 pointer) =>
            _held.Targets.OrderBy(id => (PositionOf(id) - pointer).magnitude).FirstOrDefault();

        private ArenaPoint Aim(int target, Vector2 pointer)
        {
            if (_held.Aim == AimKind.None) return null;
            if (_held.Aim == AimKind.Point)
            {
                ArenaArea area = _match.Catalogue.Arena.Areas[_held.Area];
                ArenaPoint at = pointer.ToArenaPoint();
                return new ArenaPoint(
                    Math.Clamp(at.X, area.Min.X, area.Max.X), Math.Clamp(at.Y, area.Min.Y, area.Max.Y));
            }
            Vector2 from = PositionOf(_held.AimFrom != 0 ? _held.AimFrom : target);
            return ((pointer - from) / FullPowerUnits).ToArenaPoint();
        }

        private Vector2 PositionOf(int id) => _match.View.Find(id)?.Position?.ToVector2() ?? Vector2.zero;

        private void DrawChoice(Choice choice, DuelPointer input)
        {
            Hint = _match.Catalogue.PromptTitleOf(choice);
            int count = choice.Candidates.Count;
            for (int i = 0; i < count; i++)
            {
                string title = choice.Candidates[i].Card is int card ? _match.Catalogue.Cards[card].Title : "?";
                if (!input.Button(Place(i, count), title)) continue;
                _match.Answer(
                    Enumerable.Range(i, Math.Max(1, choice.MinPicks)).Select(pick => pick % count).ToArray());
            }
        }

        private string Describe(PlayOption option)
        {
            Catalogue catalogue = _match.Catalogue;
            string title = option.Ability > 0
                ? catalogue.Abilities[option.Ability - 1].Name
                : catalogue.CardOf(_match.View.Find(option.Entity)).Title;
            string cost = string.Join(", ", option.Cost.Select((amount, i) => $"{amount} {catalogue.Resources[i]}"));
            return $"{title}\n{cost}\n{(option.IsOpen ? "" : option.WhyNot.ToString())}";
        }

        private static Rect Place(int index, int count)
        {
            float width = Mathf.Min(130, (float)Screen.width / count);
            return new Rect(
                (Screen.width - width * count) / 2 + width * index, Screen.height - CardHeight, width - 4, CardHeight);
        }
    }
}
