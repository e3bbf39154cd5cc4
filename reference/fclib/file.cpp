// FCLib's layout within an HDF5 file.

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "io/text/text.hpp"
#include "reference/fclib/fclib.hpp"
#include "reference/fclib/global_form.hpp"
#include "reference/fclib/hdf5.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::reference {
namespace {

const std::string local_root = "fclib_local";
const std::string global_root = "fclib_global";

// A matrix's `nz` is one of these, or else the number of its triplets.
constexpr int compressed_columns = -1;
constexpr int compressed_rows = -2;

// Which array holds a triplet's row, the other holding its column. Siconos' files use `i`; fclib.h says `p`.
enum class TripletRows { in_i, in_p };

// Products of three such numbers, and their squares, stay finite.
constexpr double largest_value = 1e50;

std::vector<std::string> paths_to_read() {
  std::vector<std::string> paths{local_root, global_root, "fclib_local_rolling", "fclib_global_rolling"};
  for (const char* name : {"spacedim", "vectors/q", "vectors/mu", "V", "R"})
    paths.push_back(local_root + "/" + name);
  for (const char* name : {"spacedim", "vectors/f", "vectors/w", "vectors/mu", "G"})
    paths.push_back(global_root + "/" + name);
  for (const std::string& matrix : {local_root + "/W", global_root + "/M", global_root + "/H"}) {
    for (const char* name : {"m", "n", "nz", "p", "i", "x"}) paths.push_back(matrix + "/" + name);
  }
  return paths;
}

// One dataset, whose values are checked as they are used: what follows a matrix's entries is padding.
struct Array {
  std::string path;
  const std::vector<double>& values;

  double at(int place) const {
    if (place < std::ssize(values)) return values[place];
    throw InputError(fmt::format("{} has {} values; expected at least {}", path, values.size(), place + 1));
  }

  double real(int place) const {
    if (std::abs(at(place)) <= largest_value) return at(place);
    throw InputError(fmt::format("{}[{}] is {}; expected a finite number of at most {}", path, place,
                                 at(place), largest_value));
  }

  int whole(int place, int least, int most) const {
    const double value = at(place);
    if (value >= least && value <= most && value == std::floor(value)) return static_cast<int>(value);
    const std::string expected =
        least == most ? std::to_string(least) : fmt::format("a whole number from {} to {}", least, most);
    throw InputError(fmt::format("{}[{}] is {}; expected {}", path, place, value, expected));
  }
};

class Reader {
 public:
  Reader(const Arrays& arrays, std::string root) : arrays_(arrays), root_(std::move(root)) {}

  Array array(const std::string& name) const {
    const std::string path = root_ + "/" + name;
    const auto found = arrays_.find(path);
    if (found == arrays_.end()) throw InputError(path + " is missing");
    return {path, found->second};
  }

  std::vector<double> vector(const std::string& name) const {
    const Array given = array("vectors/" + name);
    for (int place = 0; place < std::ssize(given.values); ++place) given.real(place);
    return given.values;
  }

  // The vector with a value for each row of each contact.
  std::vector<double> row_vector(const std::string& name, const LocalProblem& problem) const {
    std::vector<double> values = vector(name);
    if (values.size() == problem.mu.size() * problem.dimension) return values;
    throw InputError(fmt::format("{}/vectors/{} has {} values; expected {} for each of the {} contacts in mu",
                                 root_, name, values.size(), problem.dimension, problem.mu.size()));
  }

  // `in_p` only if the indices fit the matrix's size that way and not the other, so never for a square one.
  TripletRows triplet_rows(const std::string& name, std::size_t row_count, std::size_t column_count) const {
    const int count = array(name + "/nz").whole(0, compressed_rows, most_dataset_values);
    const auto fit = [&](const char* part, std::size_t size) {
      const Array indices = array(name + part);
      for (int k = 0; k < count; ++k) {
        if (!(indices.at(k) < static_cast<double>(size))) return false;
      }
      return true;
    };
    if (fit("/i", row_count) && fit("/p", column_count)) return TripletRows::in_i;
    return fit("/p", row_count) && fit("/i", column_count) ? TripletRows::in_p : TripletRows::in_i;
  }

  std::vector<Entry<double>> matrix(const std::string& name, std::size_t row_count, std::size_t column_count,
                                    TripletRows triplet_rows = TripletRows::in_i) const {
    constexpr int most = most_dataset_values;
    const int rows = array(name + "/m").whole(0, static_cast<int>(row_count), static_cast<int>(row_count));
    const int columns =
        array(name + "/n").whole(0, static_cast<int>(column_count), static_cast<int>(column_count));
    const int layout = array(name + "/nz").whole(0, compressed_rows, most);
    const Array p = array(name + "/p"), i = array(name + "/i"), x = array(name + "/x");
    std::vector<Entry<double>> entries;
    entries.reserve(x.values.size());
    const Array& row_of = triplet_rows == TripletRows::in_i ? i : p;
    const Array& column_of = triplet_rows == TripletRows::in_i ? p : i;
    for (int k = 0; k < layout; ++k)
      entries.push_back({row_of.whole(k, 0, rows - 1), column_of.whole(k, 0, columns - 1), x.real(k)});
    const int lines = layout == compressed_rows ? rows : layout == compressed_columns ? columns : 0;
    for (int line = 0; line < lines; ++line) {
      const int first = p.whole(line, 0, line == 0 ? 0 : most);
      for (int k = first, end = p.whole(line + 1, first, most); k < end; ++k) {
        entries.push_back(layout == compressed_rows
                              ? Entry<double>{line, i.whole(k, 0, columns - 1), x.real(k)}
                              : Entry<double>{i.whole(k, 0, rows - 1), line, x.real(k)});
      }
    }
    return entries;
  }

  // The part that both forms share.
  LocalProblem contacts() const {
    for (const char* name : {"/V", "/R", "/G"}) {
      if (arrays_.contains(root_ + name))
        throw InputError(root_ + name + ": equality constraints are not supported");
    }
    LocalProblem problem{.dimension = array("spacedim").whole(0, 2, 3), .mu = vector("mu")};
    if (std::ranges::any_of(problem.mu, [](double mu) { return mu < 0; })) {
      throw InputError(root_ + "/vectors/mu holds a negative friction coefficient");
    }
    return problem;
  }

 private:
  const Arrays& arrays_;
  std::string root_;
};

LocalProblem read_local(const Reader& reader) {
  LocalProblem problem = reader.contacts();
  problem.q = reader.row_vector("q", problem);
  problem.w.resize(problem.q.size());
  for (const Entry<double>& entry : reader.matrix("W", problem.q.size(), problem.q.size())) {
    problem.w[entry.row].push_back({entry.column, entry.value});
  }
  merge_duplicates(problem.w);
  return problem;
}

LocalProblem read_global(const Reader& reader) {
  LocalProblem problem = reader.contacts();
  GlobalForm global{.f = reader.vector("f"), .w = reader.row_vector("w", problem)};
  // M is square, so it follows H, which the same program wrote.
  const TripletRows rows = reader.triplet_rows("H", global.f.size(), global.w.size());
  global.m = reader.matrix("M", global.f.size(), global.f.size(), rows);
  global.h = reader.matrix("H", global.f.size(), global.w.size(), rows);
  eliminate_velocities(global, problem);
  return problem;
}

LocalProblem read_either(const Arrays& arrays) {
  if (arrays.contains(local_root)) return read_local({arrays, local_root});
  if (arrays.contains(global_root)) return read_global({arrays, global_root});
  if (arrays.empty()) throw InputError("not an FCLib problem: it has neither fclib_local nor fclib_global");
  throw InputError(arrays.begin()->first + ": rolling friction, with five rows a contact, is not supported");
}

}  // namespace

LocalProblem read_fclib(const std::filesystem::path& file) {
  try {
    return read_either(read_arrays(file, paths_to_read()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", printable(file.string(), PATH_MAX), error.what()));
  }
}

std::string encode_fclib(const LocalProblem& problem, const std::string& title,
                         const std::string& description) {
  std::vector<int> starts{0}, columns;
  std::vector<double> values;
  for (const std::vector<Term<double>>& row : problem.w) {
    for (const Term<double>& term : row) {
      columns.push_back(term.index);
      values.push_back(term.weight);
    }
    starts.push_back(static_cast<int>(values.size()));
  }
  const std::vector size{static_cast<int>(problem.q.size())};
  const auto path = [](const char* name) { return local_root + "/" + name; };
  return encode_datasets({{path("spacedim"), std::vector{problem.dimension}},
                          {path("W/m"), size},
                          {path("W/n"), size},
                          {path("W/nz"), std::vector{compressed_rows}},
                          {path("W/nzmax"), std::vector{starts.back()}},
                          {path("W/p"), starts},
                          {path("W/i"), columns},
                          {path("W/x"), values},
                          {path("vectors/q"), problem.q},
                          {path("vectors/mu"), problem.mu},
                          {path("info/title"), title},
                          {path("info/description"), description},
                          {path("info/math_info"), std::string()}});
}

}  // namespace slipcheck::reference
