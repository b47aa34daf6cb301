#if UNITY_WEBGL && !UNITY_EDITOR
using System;
using System.Collections.Generic;
using UnityEngine.Networking;

namespace Carom.Transports
{
    /// <summary>The browser's WebSocket and <c>UnityWebRequest</c>, for WebGL, which has no .NET sockets.</summary>
    internal sealed class BrowserTransport : ICaromTransport
    {
        public ICaromSocket Open(Uri url, string subprotocol) => new BrowserSocket(url, subprotocol);

        public ICaromRequest Request(
            string method, Uri url, IReadOnlyDictionary<string, string> headers, byte[] body) =>
            new BrowserRequest(method, url, headers, body);

        private sealed class BrowserSocket : ICaromSocket
        {
            private readonly int _id;

            public BrowserSocket(Uri url, string subprotocol)
            {
                string offers = string.Join(",", ProtocolLevel.Offers(subprotocol));
                _id = Jslib.CaromSocketOpen(url.AbsoluteUri, offers, Limits.QueuedFrames, Limits.FrameBytes);
            }

            public bool HasOpened => Jslib.CaromSocketHasOpened(_id) != 0;

            public string CloseReason
            {
                get
                {
                    int code = Jslib.CaromSocketCloseCode(_id);
                    return code == 0 ? null : $"the socket closed with code {code}; the browser's console may say why";
                }
            }

            public void Send(byte[] message) => Jslib.CaromSocketSend(_id, message, message.Length);

            public byte[] Receive()
            {
                int length = Jslib.CaromSocketNextLength(_id);
                if (length < 0) return null;
                var message = new byte[length];
                Jslib.CaromSocketTake(_id, message);
                return message;
            }

            public void Dispose() => Jslib.CaromSocketClose(_id);
        }

        private sealed class BrowserRequest : ICaromRequest
        {
            private readonly UnityWebRequest _request;

            public BrowserRequest(string method, Uri url, IReadOnlyDictionary<string, string> headers, byte[] body)
            {
                UploadHandler upload = body == null || body.Length == 0 ? null : new UploadHandlerRaw(body);
                _request = new UnityWebRequest(url, method, new DownloadHandlerBuffer(), upload);
                try
                {
                    foreach ((string name, string value) in headers) _request.SetRequestHeader(name, value);
                    // From Unity 2022 on, this throws for http:// unless the player settings allow it.
                    _request.SendWebRequest();
                }
                catch
                {
                    _request.Dispose();
                    throw;
                }
            }

            public bool IsDone => _request.isDone;

            // A ProtocolError is an answer, whose body says what was wrong.
            public string Failure =>
                _request.result is UnityWebRequest.Result.Success or UnityWebRequest.Result.ProtocolError
                    ? null
                    : $"{_request.error}; the browser's console may say why";

            public int Status => (int)_request.responseCode;

            public byte[] Body => _request.downloadHandler.data;

            public void Dispose() => _request.Dispose();
        }
    }
}
#endif
