using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;

namespace Conformance
{
    /// <summary>Answers one client at a time over TCP, on the thread that calls Poll.</summary>
    sealed class Listener : IDisposable
    {
        const int PatienceMicroseconds = 10_000;
        const int TurnMilliseconds = 100;

        readonly Func<Dictionary<string, ISuite>> makeSuites;
        readonly TcpListener server;
        readonly byte[] buffer = new byte[1 << 16];
        readonly StringBuilder unfinishedLine = new();
        Dictionary<string, ISuite> suites;
        Socket client;

        public Listener(Func<Dictionary<string, ISuite>> makeSuites, IPEndPoint address)
        {
            this.makeSuites = makeSuites;
            server = new TcpListener(address);
            server.Start();
        }

        /// <summary>The HOST:PORT or PORT in the variable CONFORMANCE_LISTEN, or else 127.0.0.1:7777.</summary>
        public static IPEndPoint Address()
        {
            var address = Environment.GetEnvironmentVariable("CONFORMANCE_LISTEN") ?? "7777";
            var colon = address.LastIndexOf(':');
            var host = colon > 0 ? address.Substring(0, colon).Trim('[', ']') : "localhost";
            var port = int.Parse(address.Substring(colon + 1), CultureInfo.InvariantCulture);
            return new IPEndPoint(host == "localhost" ? IPAddress.Loopback : IPAddress.Parse(host), port);
        }

        /// <summary>Call this every frame. It waits a little for more requests, or each would take a whole frame.</summary>
        public void Poll()
        {
            if (client is null && server.Pending())
            {
                client = server.AcceptSocket();
                client.NoDelay = true;
            }
            var turn = Stopwatch.StartNew();
            try
            {
                while (turn.ElapsedMilliseconds < TurnMilliseconds
                    && client?.Poll(PatienceMicroseconds, SelectMode.SelectRead) == true)
                {
                    Receive();
                }
            }
            catch (Exception error) when (error is SocketException or IOException)
            {
                HangUp();
            }
        }

        public void Dispose()
        {
            HangUp();
            server.Stop();
        }

        void Receive()
        {
            var count = client.Receive(buffer);
            var pieces = Encoding.ASCII.GetString(buffer, 0, count).Split('\n');
            var open = count > 0;
            for (var index = 0; open && index < pieces.Length - 1; index++)
            {
                open = Answer(unfinishedLine.Append(pieces[index]).ToString());
                unfinishedLine.Clear();
            }
            unfinishedLine.Append(pieces[pieces.Length - 1]);
            if (!open)
            {
                HangUp();
            }
        }

        /// <summary>An engine's exception ends only the connection, since the harness cannot restart an editor.</summary>
        bool Answer(string request)
        {
            string reply;
            try
            {
                reply = Json.Write(Suite.Answer(suites ??= makeSuites(), Json.Parse(request)));
            }
            catch (Exception error)
            {
                Send(Json.Write(new { Log = error.ToString() }));
                return false;
            }
            Send(reply);
            return true;
        }

        void Send(string line)
        {
            using var stream = new NetworkStream(client, ownsSocket: false);
            var bytes = Encoding.UTF8.GetBytes(line + "\n");
            stream.Write(bytes, 0, bytes.Length);
        }

        void HangUp()
        {
            client?.Close();
            (client, suites) = (null, null);
            unfinishedLine.Clear();
        }
    }
}
