// Preloaded under LeakSanitizer. Once a driver is unloaded, all that its globals hold seems leaked,
// and no suppression can name it.
extern "C" int dlclose(void* /*module*/) { return 0; }
