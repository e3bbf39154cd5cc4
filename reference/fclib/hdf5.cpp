#include "reference/fclib/hdf5.hpp"

#include <fmt/format.h>
#include <hdf5.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <optional>

#include "reference/fclib/isolate.hpp"
#include "slipcheck/error.hpp"

namespace slipcheck::reference {
namespace {

// Owns an HDF5 identifier of any kind.
class Handle {
 public:
  Handle(hid_t id, const std::string& failure) : id_(id) {
    if (id < 0) throw InputError(failure);
  }
  ~Handle() { H5Idec_ref(id_); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

// Walks down from the root, so that no link leads out of the file.
bool exists(hid_t file, const std::string& path, const std::string& damaged) {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    const std::string prefix = path.substr(0, end);
    const htri_t found = H5Lexists(file, prefix.c_str(), H5P_DEFAULT);
    if (found == 0) return false;
    H5L_info_t link{};
    if (found < 0 || H5Lget_info(file, prefix.c_str(), &link, H5P_DEFAULT) < 0) throw InputError(damaged);
    if (link.type != H5L_TYPE_HARD) throw InputError(prefix + " is a link, which is not supported");
  }
  return true;
}

std::optional<std::vector<double>> read_array(hid_t file, const std::string& path) {
  const std::string damaged = path + " is damaged";
  if (!exists(file, path, damaged)) return std::nullopt;
  const Handle object(H5Oopen(file, path.c_str(), H5P_DEFAULT), damaged);
  if (H5Iget_type(object) != H5I_DATASET) return std::vector<double>();
  const Handle storage(H5Dget_create_plist(object), damaged);
  if (H5Pget_layout(storage) == H5D_VIRTUAL || H5Pget_external_count(storage) != 0) {
    throw InputError(path + " is stored in another file, which is not supported");
  }
  const H5T_class_t type = H5Tget_class(Handle(H5Dget_type(object), damaged));
  if (type != H5T_INTEGER && type != H5T_FLOAT) throw InputError(path + " must hold numbers");
  const hssize_t count = H5Sget_simple_extent_npoints(Handle(H5Dget_space(object), damaged));
  if (count < 0) throw InputError(damaged);
  if (static_cast<std::size_t>(count) > most_dataset_values) {
    throw InputError(fmt::format("{} has {} values; the limit is {}", path, count, most_dataset_values));
  }
  std::vector<double> values(count);
  if (count > 0 && H5Dread(object, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0) {
    throw InputError(path + " is damaged, or compressed in an unsupported way");
  }
  return values;
}

// For each path in turn: the number of values, or -1 if it is absent, and then the values.
std::string read_flat(const std::filesystem::path& name, const std::vector<std::string>& paths) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  H5PLset_loading_state(0);
  // Locks fail on some network file systems, and a reader needs none.
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
  if (H5Fis_hdf5(name.c_str()) <= 0) throw InputError("not an HDF5 file");
  const Handle file(H5Fopen(name.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT),
                    "the HDF5 file is cut short or damaged");
  std::string bytes;
  for (const std::string& path : paths) {
    const std::optional<std::vector<double>> values = read_array(file, path);
    const double count = values ? static_cast<double>(values->size()) : -1;
    bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
    if (count > 0) bytes.append(reinterpret_cast<const char*>(values->data()), values->size() * sizeof count);
  }
  return bytes;
}

constexpr const char* cannot_encode = "the HDF5 library could not build the file";

void write_dataset(hid_t file, const std::string& path, hid_t type, hid_t space, const void* data) {
  const Handle links(H5Pcreate(H5P_LINK_CREATE), cannot_encode);
  H5Pset_create_intermediate_group(links, 1);
  // Without times, the same problem gives the same bytes.
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE), cannot_encode);
  H5Pset_obj_track_times(creation, false);
  const Handle dataset(H5Dcreate2(file, path.c_str(), type, space, links, creation, H5P_DEFAULT),
                       cannot_encode);
  if (H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) < 0) throw InputError(cannot_encode);
}

template <class T>
void write_value(hid_t file, const std::string& path, const std::vector<T>& values) {
  const hsize_t count = values.size();
  write_dataset(file, path, std::is_same_v<T, int> ? H5T_NATIVE_INT : H5T_NATIVE_DOUBLE,
                Handle(H5Screate_simple(1, &count, nullptr), cannot_encode), values.data());
}

void write_value(hid_t file, const std::string& path, const std::string& text) {
  const Handle type(H5Tcopy(H5T_C_S1), cannot_encode);
  H5Tset_size(type, text.size() + 1);
  write_dataset(file, path, type, Handle(H5Screate(H5S_SCALAR), cannot_encode), text.c_str());
}

}  // namespace

Arrays read_arrays(const std::filesystem::path& file, const std::vector<std::string>& paths) {
  if (access(file.c_str(), R_OK) != 0)
    throw InputError(fmt::format("cannot read it: {}", std::strerror(errno)));
  if (!std::filesystem::is_regular_file(file)) throw InputError("not a regular file");
  const std::optional<std::string> bytes = run_isolated([&] { return read_flat(file, paths); });
  if (!bytes)
    throw InputError(
        "the file is damaged: reading it crashed the HDF5 library or exhausted its time or memory");
  std::size_t place = 0;
  const auto take = [&](std::size_t count) {
    std::vector<double> values(count);
    place += bytes->copy(reinterpret_cast<char*>(values.data()), count * sizeof(double), place);
    return values;
  };
  Arrays arrays;
  for (const std::string& path : paths) {
    if (const double count = take(1).front(); count >= 0)
      arrays[path] = take(static_cast<std::size_t>(count));
  }
  return arrays;
}

std::string encode_datasets(const Datasets& datasets) {
  const Handle in_memory(H5Pcreate(H5P_FILE_ACCESS), cannot_encode);
  H5Pset_fapl_core(in_memory, std::size_t{1} << 16U, false);
  // The library looks on disk for the name first, and nothing can be below /dev/null.
  const Handle file(H5Fcreate("/dev/null/image", H5F_ACC_TRUNC, H5P_DEFAULT, in_memory), cannot_encode);
  for (const auto& dataset : datasets) {
    std::visit([&](const auto& value) { write_value(file, dataset.first, value); }, dataset.second);
  }
  const ssize_t size = H5Fflush(file, H5F_SCOPE_LOCAL) < 0 ? -1 : H5Fget_file_image(file, nullptr, 0);
  if (size < 0) throw InputError(cannot_encode);
  std::string bytes(size, '\0');
  if (H5Fget_file_image(file, bytes.data(), bytes.size()) != size) throw InputError(cannot_encode);
  return bytes;
}

}  // namespace slipcheck::reference
