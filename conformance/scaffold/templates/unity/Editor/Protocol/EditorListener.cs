#if UNITY_EDITOR
using System.Net.Sockets;
using UnityEditor;
using UnityEngine;

namespace Conformance
{
    /// <summary>Listens from the editor, in edit mode and play mode, while its menu item is ticked.</summary>
    public static class EditorListener
    {
        const string Item = "Tools/Conformance/Listen";

        static Listener listener;

        // Kept in the SessionState, because compiling or entering play mode resets every static field.
        static bool Wanted
        {
            get => SessionState.GetBool(Item, false);
            set => SessionState.SetBool(Item, value);
        }

        /// <summary>For CI: Unity -batchmode -projectPath DIR -executeMethod Conformance.EditorListener.Start</summary>
        public static void Start()
        {
            try
            {
                listener ??= new Listener(Suites.All, Listener.Address());
                Wanted = true;
                Debug.Log($"The conformance adapter is listening on {Listener.Address()}.");
            }
            catch (SocketException error)
            {
                Debug.LogError($"The conformance adapter cannot listen on {Listener.Address()}: {error.Message}");
            }
        }

        [InitializeOnLoadMethod]
        static void Resume()
        {
            EditorApplication.update += () => listener?.Poll();
            AssemblyReloadEvents.beforeAssemblyReload += Release;
            if (Wanted)
            {
                Start();
            }
        }

        [MenuItem(Item)]
        static void Toggle()
        {
            if (listener is null)
            {
                Start();
                return;
            }
            Wanted = false;
            Release();
        }

        [MenuItem(Item, true)]
        static bool ShowTick()
        {
            Menu.SetChecked(Item, listener is not null);
            return true;
        }

        static void Release()
        {
            listener?.Dispose();
            listener = null;
        }
    }
}
#endif
