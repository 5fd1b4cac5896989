// Opens each library in turn, prints what its kernel gives, and closes it.

#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    void* library = dlopen(argv[i], RTLD_NOW);
    if (library == NULL) return puts(dlerror());
    printf("%d\n", ((int (*)(void))dlsym(library, "run_kernel"))());
    dlclose(library);
  }
  return 0;
}
