// A stand-in for the few members of Unity's API that the binding uses, and an editor's loop to call them.
// It shows that the binding holds together, not that Unity agrees.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;

namespace UnityEngine
{
    public static class Debug
    {
        public static void Log(object message) => Console.Error.WriteLine(message);

        public static void LogError(object message) => throw new InvalidOperationException(message.ToString());
    }
}

namespace UnityEditor
{
    public sealed class InitializeOnLoadMethodAttribute : Attribute { }

    public sealed class MenuItem : Attribute
    {
        public MenuItem(string itemName, bool isValidateFunction = false) => validate = isValidateFunction;

        public readonly bool validate;
    }

    public static class Menu
    {
        public static void SetChecked(string menuPath, bool isChecked) { }
    }

    public static class SessionState
    {
        static readonly Dictionary<string, bool> Values = new();

        public static bool GetBool(string key, bool defaultValue) => Values.TryGetValue(key, out var value) ? value : defaultValue;

        public static void SetBool(string key, bool value) => Values[key] = value;
    }

    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();

        public static event AssemblyReloadCallback beforeAssemblyReload;

        internal static void Reload()
        {
            beforeAssemblyReload();
            (beforeAssemblyReload, EditorApplication.update) = (null, null);
        }
    }

    public static class EditorApplication
    {
        public delegate void CallbackFunction();

        public static CallbackFunction update;

        /// <summary>Loads the scripts, ticks the menu item, reloads them as a compilation would, and idles.</summary>
        static void Main()
        {
            Call<InitializeOnLoadMethodAttribute>(_ => true);
            Call<MenuItem>(item => !item.validate);
            AssemblyReloadEvents.Reload();
            Call<InitializeOnLoadMethodAttribute>(_ => true);
            while (true)
            {
                update();
                Thread.Sleep(10);
            }
        }

        static void Call<T>(Func<T, bool> wanted) where T : Attribute =>
            Assembly.GetExecutingAssembly().GetTypes()
                .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic))
                .Single(method => method.GetCustomAttributes<T>().Any(wanted))
                .Invoke(null, null);
    }
}
