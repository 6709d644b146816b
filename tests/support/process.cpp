#include "support/process.hpp"

#include <algorithm>
#include <csignal>
#include <stdexcept>
#include <utility>

#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ferry::test {
namespace {

/// Leaves the file's position alone, since the child shares it.
std::string contents_of(std::FILE* file) {
  struct stat facts {};
  if (fstat(fileno(file), &facts) == 0) {
    std::string bytes(static_cast<std::size_t>(facts.st_size), '\0');
    if (pread(fileno(file), bytes.data(), bytes.size(), 0) == std::ssize(bytes)) return bytes;
  }
  throw std::runtime_error("can't read a program's output");
}

}  // namespace

Child::Child(Arguments words) {
  if (!out_ || !err_) throw std::runtime_error("can't make a temporary file");
  std::vector<char*> argv(words.size() + 1);
  std::transform(words.begin(), words.end(), argv.begin(), [](auto& word) { return word.data(); });

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, fileno(out_.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, fileno(err_.get()), STDERR_FILENO);
  const int error = posix_spawnp(&id_, argv[0], &streams, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw std::runtime_error("can't run " + words[0]);
}

Child::~Child() {
  if (id_ == 0) return;
  kill(id_, SIGTERM);
  waitpid(id_, nullptr, 0);
}

std::string Child::out() const { return contents_of(out_.get()); }
std::string Child::err() const { return contents_of(err_.get()); }

Outcome Child::wait() {
  int status = 0;
  if (id_ == 0 || waitpid(std::exchange(id_, 0), &status, 0) < 0) {
    throw std::runtime_error("can't wait for a program");
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, out(), err()};
}

Outcome run_process(Arguments words) { return Child(std::move(words)).wait(); }

std::string run_tool(const Arguments& words) {
  const Outcome outcome = run_process(words);
  if (outcome.exit_code != 0) {
    throw std::runtime_error(words[0] + " ended with " + std::to_string(outcome.exit_code) + ":\n" +
                             outcome.out + outcome.err);
  }
  return outcome.out;
}

}  // namespace ferry::test
