using System;
using System.Collections.Generic;
using UnityEngine;

namespace Carom
{
    /// <summary>
    /// Plays results one after another, at the pace that the designer set and at any frame rate.
    /// The match's own callbacks tell the truth as it arrives; these tell it when it should be seen.
    /// </summary>
    public sealed class ResultTimeline : IDisposable
    {
        private readonly Queue<(MatchView After, StepResult Result, bool WasMissed)> _queue = new();
        private readonly List<BodyPath> _unfinished = new();
        private readonly CaromMatch _match;
        private readonly Catalogue _catalogue;
        private readonly GameCallbacks _callbacks;
        private readonly int _tickMs;
        private int _missedInQueue;
        private int _toSkip;
        private bool _advancing;

        // Where the result at the head of the queue has got to.
        private bool _begun;
        private int _nextEvent;
        private int _lastTick;
        private double _tick;
        private double _cueLeftMs;

        /// <summary>
        /// Follows a match from its present view. Made before <see cref="CaromMatch.Ready"/>, it starts from the view
        /// that the player of a slow match last saw, and plays all that they missed.
        /// </summary>
        public ResultTimeline(CaromMatch match) : this(match.Config, match.Catalogue, match.FirstView, match.Callbacks)
        {
            _match = match;
            match.ViewChanged += Enqueue;
            match.Rewound += SkipLostResults;
        }

        /// <summary>Plays a finished match from its start.</summary>
        /// <exception cref="CaromException">A result does not fit the view before it.</exception>
        public ResultTimeline(MatchReplay replay)
            : this(replay.Config, replay.Catalogue, replay.View, new GameCallbacks(Debug.LogException))
        {
            MatchView view = replay.View;
            foreach (StepResult result in replay.Results)
            {
                view = view.After(result)
                    ?? throw new CaromException("bad_answer", $"The replay is damaged at revision {result.Revision}.");
                _queue.Enqueue((view, result, false));
            }
        }

        private ResultTimeline(PreSyncConfig config, Catalogue catalogue, MatchView first, GameCallbacks callbacks)
        {
            _tickMs = Math.Max(1, config.FixedTimestep);
            _catalogue = catalogue;
            _callbacks = callbacks;
            _queue.Enqueue((first, null, false));
        }

        /// <summary>
        /// An entity came into view: just before the first event that names it, or else at the result's end.
        /// </summary>
        public event Action<GameEntity> EntityAdded;

        /// <summary>An entity, before and after, once the result that changed it has played.</summary>
        public event Action<GameEntity, GameEntity> EntityChanged;

        /// <summary>An entity left the view, once the result that removed it has played.</summary>
        public event Action<GameEntity> EntityRemoved;

        /// <summary>An event's time has come. If it has a cue, everything now waits for the cue's length.</summary>
        public event Action<GameEvent> EventPlayed;

        /// <summary>Where a moving entity or projectile is in this frame, in units.</summary>
        public event Action<BodyPath, Vector2> BodyMoved;

        /// <summary>A body reached the end of its path. A projectile is never in the view, so remove it now.</summary>
        public event Action<BodyPath> BodyStopped;

        /// <summary>A result has played to its end, and <see cref="View"/> is its view.</summary>
        public event Action<StepResult> ResultPlayed;

        /// <summary>The view as far as it has been played.</summary>
        public MatchView View { get; private set; } = MatchView.Empty;

        /// <summary>1 is the pace that the server's clock allows for, and 0 is a pause.</summary>
        public float Speed { get; set; } = 1;

        /// <summary>Whether anything is left to play.</summary>
        public bool IsPlaying => _queue.Count > 0;

        /// <summary>Moves on and calls back. Call it from <c>Update</c>, with <c>Time.deltaTime</c>.</summary>
        public void Advance(float seconds)
        {
            if (_advancing) return;
            _advancing = true;
            double budgetMs = seconds * Speed > 0 ? 1000.0 * seconds * Speed : 0;
            while (_queue.Count > 0 && PlayHead(ref budgetMs)) FinishHead();
            _toSkip = 0;
            _advancing = false;
        }

        /// <summary>Plays the rest of the present result at once. No callback is left out.</summary>
        public void Skip() => SkipResults(1);

        /// <summary>Plays all that is left at once. No callback is left out.</summary>
        public void SkipAll() => SkipResults(int.MaxValue);

        /// <summary>Stops following the match, and drops what is left to play.</summary>
        public void Dispose()
        {
            if (_match != null)
            {
                _match.ViewChanged -= Enqueue;
                _match.Rewound -= SkipLostResults;
            }
            _queue.Clear();
        }

        private void SkipResults(int count)
        {
            _toSkip = Math.Max(_toSkip, count);
            Advance(0);
        }

        // The results that are left may no longer stand. They are skipped and not dropped, so that each body that
        // has started to move also stops.
        private void SkipLostResults(MatchView lost) => SkipAll();

        private void Enqueue(StepResult result)
        {
            _queue.Enqueue((_match.View, result, _match.IsCatchingUp));
            if (_match.IsCatchingUp) _missedInQueue++;
            if (_queue.Count - _missedInQueue > Limits.TimelineResults) Skip();
        }

        /// <summary>Spends time on the result at the head of the queue, and says whether it is over.</summary>
        private bool PlayHead(ref double budgetMs)
        {
            (MatchView after, StepResult result, _) = _queue.Peek();
            if (result == null) return true;
            if (!_begun) Begin(result);
            while (_queue.Count > 0)
            {
                _cueLeftMs -= Spend(_cueLeftMs, ref budgetMs);
                if (_cueLeftMs > 0) return false;

                GameEvent next = _nextEvent < result.Events.Count ? result.Events[_nextEvent] : null;
                double stop = Math.Max(_tick, next?.Tick ?? _lastTick), neededMs = (stop - _tick) * _tickMs;
                double spentMs = Spend(neededMs, ref budgetMs);
                _tick = spentMs < neededMs ? _tick + spentMs / _tickMs : stop;
                bool over = next == null && _tick >= stop;
                if (spentMs > 0 || over) MoveBodies(after, over);
                if (_tick < stop || over) return over && _queue.Count > 0;

                _nextEvent++;
                _cueLeftMs = _catalogue.CueOf(next)?.LengthMs ?? 0;
                Introduce(after, next.Source);
                Introduce(after, next.Target);
                _callbacks.Raise(EventPlayed, next);
            }
            return false;
        }

        private double Spend(double neededMs, ref double budgetMs)
        {
            if (_toSkip > 0) return neededMs;
            double spentMs = Math.Min(neededMs, budgetMs);
            budgetMs -= spentMs;
            return spentMs;
        }

        private void Begin(StepResult result)
        {
            (_begun, _nextEvent, _lastTick, _tick, _cueLeftMs) = (true, 0, 0, 0, 0);
            _unfinished.AddRange(result.PathsList);
            foreach (BodyPath path in _unfinished) _lastTick = Math.Max(_lastTick, path.LastTick);
        }

        private void MoveBodies(MatchView after, bool over)
        {
            for (int i = 0; i < _unfinished.Count; i++)
            {
                BodyPath path = _unfinished[i];
                // Not at its first tick itself: the events of that tick, such as the shot, come first.
                if (_tick <= path.FirstTick && !over) continue;
                Introduce(after, path.Entity);
                try
                {
                    // Not through Raise, which allocates.
                    BodyMoved?.Invoke(path, path.PositionAt((float)_tick));
                }
                catch (Exception error)
                {
                    _callbacks.Report(error);
                }
                if (_tick < path.LastTick) continue;
                _unfinished.RemoveAt(i--);
                _callbacks.Raise(BodyStopped, path);
            }
        }

        private void Introduce(MatchView after, int id)
        {
            if (View.Find(id) != null || after.Find(id) is not GameEntity entity) return;
            View = View.With(entity);
            _callbacks.Raise(EntityAdded, entity);
        }

        private void FinishHead()
        {
            (MatchView after, StepResult result, bool wasMissed) = _queue.Dequeue();
            if (wasMissed) _missedInQueue--;
            MatchView before = View;
            (View, _begun) = (after, false);
            if (result != null && _toSkip > 0) _toSkip--;
            _callbacks.RaiseDifferences(before, after, () => (EntityAdded, EntityChanged, EntityRemoved));
            if (result != null) _callbacks.Raise(ResultPlayed, result);
        }
    }
}
