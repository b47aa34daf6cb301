using System;
using System.Threading;
using System.Threading.Tasks;
using Carom.Transports;
using UnityEngine;

namespace Carom
{
    /// <summary>
    /// Runs a <see cref="CaromClient"/> in Unity: updates it each frame, reconnects it after a pause,
    /// and disposes of it when destroyed. It outlives scenes.
    /// </summary>
    [AddComponentMenu("")]
    public sealed class CaromRunner : MonoBehaviour
    {
        private readonly DiagnosticsOverlay _overlay = new();
        private DateTime _lastFrame = DateTime.UtcNow;

        /// <summary>
        /// The player was in a live match when the app last stopped, and is back in it. Subscribe in the
        /// frame that creates the runner; with no subscriber, nothing is rejoined.
        /// </summary>
        public event Action<CaromMatch> Rejoined;

        /// <summary>The client that this runs.</summary>
        public CaromClient Client { get; private set; }

        /// <summary>Draws the link's figures in the screen's top left corner.</summary>
        public bool ShowDiagnostics { get; set; }

        /// <summary>Makes a runner, on a new game object, for the server at this address.</summary>
        /// <param name="url">Such as <c>https://play.example.com</c>.</param>
        /// <param name="settings">What is null in them is filled in with Unity's own.</param>
        public static CaromRunner Create(string url, CaromSettings settings = null)
        {
            settings ??= new CaromSettings();
            var client = new CaromClient(url, new CaromSettings
            {
                Build = settings.Build,
                Clock = settings.Clock,
                Tokens = settings.Tokens ?? new PlayerPrefsTokenStore(url?.TrimEnd('/')),
                OnError = settings.OnError ?? Debug.LogException,
#if UNITY_WEBGL && !UNITY_EDITOR
                Transport = settings.Transport ?? new BrowserTransport(),
#else
                Transport = settings.Transport ?? new NativeTransport(),
#endif
            });
            var holder = new GameObject("Carom");
            DontDestroyOnLoad(holder);
            CaromRunner runner = holder.AddComponent<CaromRunner>();
            runner.Client = client;
            // The layout pass would allocate in every frame.
            runner.useGUILayout = false;
            return runner;
        }

        private async void Start()
        {
            try
            {
                if (Rejoined != null && await LookForMatchAsync() is CaromMatch match)
                {
                    Client.Loop.Callbacks.Raise(Rejoined, match);
                }
            }
            catch (Exception error) when (error is OperationCanceledException or ObjectDisposedException)
            {
                // The runner was destroyed.
            }
            catch (CaromException error)
            {
                Debug.LogWarning($"Carom could not look for a match to rejoin. {error.Message}");
            }
        }

        // An app may start before its network does, so this goes on until the server answers or the game joins a queue.
        // That the game has opened a match is no reason to stop, since that may be a slow one.
        private async Task<CaromMatch> LookForMatchAsync()
        {
            while (Client.IsSignedIn && !Client.IsQueuing)
            {
                try
                {
                    return await Client.RejoinUnlessOpenAsync();
                }
                catch (CaromException error) when (error.IsTransient)
                {
                    await Client.Loop.Delay(Limits.AskAgainMs, CancellationToken.None);
                }
            }
            return null;
        }

        private void Update()
        {
            _lastFrame = DateTime.UtcNow;
            // Null after the editor reloads scripts during play.
            Client?.Update();
        }

        private void OnApplicationPause(bool paused)
        {
            if (!paused) Wake();
        }

        private void OnApplicationFocus(bool focused)
        {
            if (focused) Wake();
        }

        // A phone may have dropped the socket without a word. By the wall clock, since the steady
        // one can stand still while a device sleeps.
        private void Wake()
        {
            if ((DateTime.UtcNow - _lastFrame).TotalMilliseconds < Limits.SuspendedMs) return;
            _lastFrame = DateTime.UtcNow;
            Client?.Reconnect();
        }

        private void OnGUI()
        {
            if (ShowDiagnostics && Client != null) _overlay.Draw(Client);
        }

        private void OnDestroy() => Client?.Dispose();
    }
}
