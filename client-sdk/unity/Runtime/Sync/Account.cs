using System;
using System.IO;
using System.Security.Cryptography;
using System.Threading;
using System.Threading.Tasks;
using Carom.Wire;

namespace Carom
{
    /// <summary>The player's session: getting it, keeping it between runs, renewing it and using it.</summary>
    internal sealed class Account
    {
        private const string SessionKey = "session";
        private const string SecretKey = "device_secret";

        private readonly Routes _routes;
        private readonly MainLoop _loop;
        private readonly ITokenStore _store;
        private string _secret;
        private bool _renewing;

        public Account(Routes routes, MainLoop loop, ITokenStore store)
        {
            _routes = routes;
            _loop = loop;
            _store = store;
            _secret = store?.Load(SecretKey);
            Session = Parse(store?.Load(SessionKey));
        }

        /// <summary>Null while signed out.</summary>
        public Session Session { get; private set; }

        public string Token => Session?.Token ?? throw new CaromException("signed_out", "Sign in first.");

        public static byte[] RandomBytes(int count)
        {
            var bytes = new byte[count];
            using var random = RandomNumberGenerator.Create();
            random.GetBytes(bytes);
            return bytes;
        }

        public string DeviceSecret()
        {
            if (string.IsNullOrEmpty(_secret))
            {
                // Saved before it is used, so that a guest is never made and then forgotten.
                string secret = Convert.ToBase64String(RandomBytes(32));
                _store?.Save(SecretKey, secret);
                _secret = secret;
            }
            return _secret;
        }

        public async Task SignInAsync(SignIn proof, CancellationToken cancellation) =>
            Keep(await _routes.CallAsync("POST", "sessions", null, proof, new Session(), cancellation));

        public async Task SignOutAsync(CancellationToken cancellation)
        {
            // A separate Account object tells the server, so that a sign-in meanwhile is left alone.
            var leaving = new Account(_routes, _loop, null) { Session = Session };
            Keep(null);
            await leaving.CallAsync("DELETE", "me/session", null, new Done(), cancellation);
        }

        /// <summary>Replaces a token that the server called expired, once however many ask.</summary>
        public async Task RenewAsync(string expiredToken, CancellationToken cancellation)
        {
            while (_renewing) await _loop.Until(() => !_renewing, cancellation);
            if (Token != expiredToken) return;
            Session old = Session;
            _renewing = true;
            try
            {
                var proof = new SignIn { RefreshToken = old.RefreshToken };
                Session renewed = await _routes.CallAsync("POST", "sessions", null, proof, new Session(), cancellation);
                if (Session == old) Keep(renewed);
            }
            catch (CaromException error) when (error.Code is "bad_token" or "token_expired")
            {
                if (Session != old) return;
                Keep(null);
                throw new CaromException("signed_out", $"The session has ended; sign in again. {error.Message}");
            }
            finally
            {
                _renewing = false;
            }
        }

        /// <summary>
        /// A request as this player. It is repeated only after "token_expired", which means that it did not run.
        /// </summary>
        public async Task<T> CallAsync<T>(
            string method, string path, IMessage body, T answer, CancellationToken cancellation,
            Func<bool> holdWhile = null)
            where T : class, IMessage
        {
            string token = Token;
            try
            {
                return await _routes.CallAsync(method, path, token, body, answer, cancellation, holdWhile);
            }
            catch (CaromException error) when (error.Code == "token_expired")
            {
                await RenewAsync(token, cancellation);
                return await _routes.CallAsync(method, path, Token, body, answer, cancellation, holdWhile);
            }
        }

        public Task<T> GetAsync<T>(string path, T answer, CancellationToken cancellation) where T : class, IMessage =>
            CallAsync("GET", path, null, answer, cancellation);

        private void Keep(Session session)
        {
            Session = session;
            _store?.Save(SessionKey, session == null ? "" : Convert.ToBase64String(Codec.Encode(session)));
        }

        private static Session Parse(string stored)
        {
            if (string.IsNullOrEmpty(stored)) return null;
            try
            {
                Session session = Codec.Decode(Convert.FromBase64String(stored), new Session());
                return session.Token == "" ? null : session;
            }
            catch (Exception error) when (error is FormatException or InvalidDataException)
            {
                // A damaged stored session only costs a sign-in, since the guest's secret is stored separately.
                return null;
            }
        }
    }
}
