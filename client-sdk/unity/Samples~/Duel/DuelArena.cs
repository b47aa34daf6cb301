using System;
using System.Collections.Generic;
using UnityEngine;

namespace Carom.Samples
{
    /// <summary>How the player's hero stands while a play is on its way.</summary>
    internal enum Stance
    {
        Rest,
        WindUp,
        FollowThrough,
    }

    /// <summary>Draws what the timeline plays: bodies, projectiles and impacts.</summary>
    internal sealed class DuelArena : IDisposable
    {
        private const float FadeSeconds = 0.3f;

        private readonly Dictionary<int, SpriteRenderer> _bodies = new();
        private readonly List<SpriteRenderer> _impacts = new();
        private readonly List<SpriteRenderer> _preview = new();
        private readonly CaromMatch _match;
        private readonly ResultTimeline _timeline;
        private readonly DuelStage _stage;
        private GameEntity _hero;
        private float _stretch = 1;

        public DuelArena(CaromMatch match, ResultTimeline timeline)
        {
            _match = match;
            _timeline = timeline;
            _stage = new DuelStage(match.Catalogue.Arena);
            timeline.EntityAdded += Show;
            timeline.EntityChanged += (_, after) => Show(after);
            timeline.EntityRemoved += entity => Hide(entity.Id);
            timeline.BodyMoved += Move;
            timeline.BodyStopped += path =>
            {
                if (timeline.View.Find(path.Entity) == null) Hide(path.Entity);
            };
            timeline.EventPlayed += ShowImpact;
        }

        public Stance Stance { get; set; }

        public Vector2 ToUnits(Vector2 guiPoint) => _stage.ToUnits(guiPoint);

        public void Animate(float seconds)
        {
            float goal = Stance == Stance.WindUp ? 0.7f : Stance == Stance.FollowThrough ? 1.4f : 1;
            _stretch = Mathf.MoveTowards(_stretch, goal, seconds * 6);
            if (Stance == Stance.FollowThrough && _stretch >= goal) Stance = Stance.Rest;
            if (_hero != null && _bodies.TryGetValue(_hero.Id, out SpriteRenderer hero))
            {
                hero.transform.localScale = new Vector3(Diameter(_hero) * _stretch, Diameter(_hero) / _stretch, 1);
            }

            for (int i = _impacts.Count - 1; i >= 0; i--)
            {
                Color color = _impacts[i].color;
                color.a -= seconds / FadeSeconds;
                _impacts[i].color = color;
                if (color.a > 0) continue;
                DuelStage.Remove(_impacts[i]);
                _impacts.RemoveAt(i);
            }
        }

        public void DrawLabels()
        {
            foreach (GameEntity entity in _timeline.View.Entities)
            {
                if (entity.Card == null || !_bodies.TryGetValue(entity.Id, out SpriteRenderer body)) continue;
                Vector2 at = _stage.ToGui(body.transform.position);
                string text = $"{_match.Catalogue.CardOf(entity).Title}\n{_match.Catalogue.StatOf(entity, "health")}";
                GUI.Label(new Rect(at.x - 20, at.y - 18, 120, 40), text);
            }
        }

        public void ShowPreview(PlayPreview preview)
        {
            _preview.ForEach(DuelStage.Remove);
            _preview.Clear();
            if (preview == null) return;
            foreach (BodyPath path in preview.Paths)
            {
                for (int tick = path.FirstTick; tick <= path.LastTick; tick += 4)
                {
                    _preview.Add(_stage.Circle("Preview", path.PositionAt(tick), 0.12f, Color.gray));
                }
            }
        }

        public void Dispose() => _stage.Dispose();

        private void Show(GameEntity entity)
        {
            Hide(entity.Id);
            if (entity.Position == null) return;
            bool mine = entity.BelongsTo(_match.Seat);
            if (mine && _match.Catalogue.CardOf(entity)?.Kind == "hero") _hero = entity;
            Color color = mine ? new Color(0.2f, 0.5f, 0.9f) : new Color(0.9f, 0.3f, 0.25f);
            _bodies[entity.Id] =
                _stage.Circle(entity == _hero ? "Hero" : "Body", entity.Position.ToVector2(), Diameter(entity), color);
        }

        private void Hide(int id)
        {
            if (_bodies.Remove(id, out SpriteRenderer body)) DuelStage.Remove(body);
        }

        private void Move(BodyPath path, Vector2 position)
        {
            if (_bodies.TryGetValue(path.Entity, out SpriteRenderer body)) body.transform.position = position;
            else _bodies[path.Entity] = _stage.Circle("Projectile", position, path.Radius / 500f, Color.yellow);
        }

        private void ShowImpact(GameEvent happened)
        {
            if (happened.Kind is not (EventKind.Collided or EventKind.Blast) || happened.Position == null) return;
            float diameter = happened.Kind == EventKind.Blast ? happened.Amount / 500f : 0.6f;
            _impacts.Add(_stage.Circle("Impact", happened.Position.ToVector2(), diameter, Color.white));
        }

        private float Diameter(GameEntity entity) => (_match.Catalogue.CardOf(entity)?.Radius ?? 400) / 500f;
    }
}
