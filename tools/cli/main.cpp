#include <cstdint>
#include <iostream>

#include "bench/webgpu/bench.hpp"
#include "cli/arguments.hpp"
#include "doctor/webgpu.hpp"
#include "host/exits.hpp"
#include "host/failure.hpp"

namespace ferry::tool::cli {
namespace {

/// Scripts rely on these numbers.
enum class Exit : std::uint8_t { done = 0, failure = 1, usage = 2, unavailable = 3 };

struct Runner {
  void operator()(const Help& help) const { std::cout << help.text; }
  void operator()(const RenderOptions& options) const { run_render(options, std::cout); }
  void operator()(const view::Options& options) const { view::run(options, std::cout, std::cerr); }
  void operator()(const bench::Options& options) const {
    if (options.api == host::Api::webgpu) {
      bench::on_webgpu::run(options, std::cout, std::cerr);
    } else {
      bench::run(options, std::cout, std::cerr);
    }
  }
  void operator()(const doctor::Options& options) const {
    if (options.api == host::Api::webgpu) {
      doctor::on_webgpu::run(options, std::cout);
    } else {
      doctor::run(options, std::cout);
    }
  }
  void operator()(const shader::ReflectOptions& options) const { shader::run(options, std::cout); }
  void operator()(const shader::HeaderOptions& options) const { shader::run(options); }
  void operator()(const shader::RewriteOptions& options) const { shader::run(options, std::cout); }
};

Exit fail(Exit code, const std::exception& error) {
  std::cerr << "ferry: " << error.what() << (code == Exit::usage ? " (see --help)\n" : "\n");
  return code;
}

Exit run(int argc, const char* const* argv) {
  try {
    std::visit(Runner{}, parse_arguments(argc, argv));
    if (!std::cout.flush()) throw std::runtime_error("standard output can't be written");
    return Exit::done;
  } catch (const UsageError& error) {
    return fail(Exit::usage, error);
  } catch (const Unavailable& error) {
    return fail(Exit::unavailable, error);
  } catch (const host::Failure& error) {
    const bool unavailable = error.code() == ErrorCode::route_unavailable;
    return fail(unavailable ? Exit::unavailable : Exit::failure, error);
  } catch (const std::exception& error) {
    return fail(Exit::failure, error);
  }
}

}  // namespace
}  // namespace ferry::tool::cli

int main(int argc, char** argv) { return static_cast<int>(ferry::tool::cli::run(argc, argv)); }
