// Listens as the editor does, at the address that the harness gives.

using System.Threading;
using Conformance;

using var listener = new Listener(Suites.All, Listener.Address());
while (true)
{
    listener.Poll();
    Thread.Sleep(1);
}
