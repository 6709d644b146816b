#include "shader/isolate.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ferry::tool::shader {
namespace {

[[noreturn]] void serve(const std::function<std::string()>& work, unsigned seconds, int pipe) {
  const rlimit time{seconds, seconds};
  const rlimit no_dump{0, 0};
  setrlimit(RLIMIT_CPU, &time);
  setrlimit(RLIMIT_CORE, &no_dump);
  alarm(6 * seconds);  // in case another thread held a lock at the fork
  close(STDERR_FILENO);
  try {
    const std::string result = work();
    std::FILE* stream = fdopen(pipe, "wb");
    const bool sent = stream != nullptr &&
                      std::fwrite(result.data(), 1, result.size(), stream) == result.size() &&
                      std::fflush(stream) == 0;
    _exit(sent ? 0 : 1);
  } catch (...) {
    _exit(1);
  }
}

}  // namespace

std::optional<std::string> isolate(const std::function<std::string()>& work, unsigned seconds) {
  std::signal(SIGCHLD, SIG_DFL);  // if it was inherited as ignored, the status would be lost
  std::array<int, 2> ends{};
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "no process can be made");
  if (child == 0) serve(work, seconds, ends[1]);

  close(ends[1]);
  std::string result;
  std::array<char, 1 << 16> chunk{};
  for (ssize_t got = 0; (got = read(ends[0], chunk.data(), chunk.size())) > 0;) {
    result.append(chunk.data(), static_cast<std::size_t>(got));
  }
  close(ends[0]);
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) return std::nullopt;
  return result;
}

}  // namespace ferry::tool::shader
