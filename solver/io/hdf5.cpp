#include "solver/io/hdf5.hpp"

#include <string_view>

namespace vlasta::inline io::hdf5 {
namespace {

Handle file_access() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // This format has checksums on its own structures, and needs no index for fixed chunks.
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  // A file is never changed once it has its name, so there is nothing for a lock to guard.
  check(H5Pset_file_locking(access, false, true));
  // Boxes arrive packed. A chunk cache would only copy them once more.
  check(H5Pset_cache(access, 0, 0, 0, 1));
  return access;
}

Handle make_space(const Extents& extents) {
  return Handle(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr));
}

Handle select_box(hid_t dataset, const Extents& start, const Extents& count) {
  Handle space(H5Dget_space(dataset));
  if (!start.empty()) {
    check(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
  }
  return space;
}

Handle text_type(std::size_t bytes) {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, bytes));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

void write_scalar(hid_t object, const char* name, hid_t type, const void* value) {
  const Handle attribute(H5Acreate2(object, name, type, make_space({}), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute, type, value));
}

Handle open_scalar(hid_t object, const char* name) {
  Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) {
    throw Error(std::string("attribute ") + name + " is not a single value");
  }
  return attribute;
}

}  // namespace

void throw_last_error() {
  std::string reason = "unknown HDF5 error";
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return herr_t{0};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &reason);
  // HDF5 quotes the system's own words amid addresses and sizes.
  constexpr std::string_view quote = "error message = '";
  if (const auto at = reason.find(quote); at != std::string::npos) {
    reason.erase(0, at + quote.size());
    reason = reason.substr(0, reason.find('\''));
  }
  throw Error(reason);
}

void start() {
  H5dont_atexit();
  check(H5open());
}

Handle create_file(const std::filesystem::path& path, MPI_Comm ranks, bool gathers_small_writes) {
  const Handle access = file_access();
  if (!gathers_small_writes) check(H5Pset_sieve_buf_size(access, 0));
  if (ranks != MPI_COMM_NULL) check(H5Pset_fapl_mpio(access, ranks, MPI_INFO_NULL));
  return Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

Handle open_file(const std::filesystem::path& path) {
  const Handle access = file_access();
  return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
}

Handle create_dataset(hid_t file, const std::string& path, hid_t type, const Extents& extents,
                      const Extents& chunk) {
  const Handle link(H5Pcreate(H5P_LINK_CREATE));
  check(H5Pset_create_intermediate_group(link, 1));
  check(H5Pset_char_encoding(link, H5T_CSET_UTF8));
  const Handle storage(H5Pcreate(H5P_DATASET_CREATE));
  if (!chunk.empty()) check(H5Pset_chunk(storage, static_cast<int>(chunk.size()), chunk.data()));
  check(H5Pset_alloc_time(storage, H5D_ALLOC_TIME_EARLY));
  check(H5Pset_fill_time(storage, H5D_FILL_TIME_NEVER));
  check(H5Pset_obj_track_times(storage, false));
  return Handle(
      H5Dcreate2(file, path.c_str(), type, make_space(extents), link, storage, H5P_DEFAULT));
}

Handle open_dataset(hid_t file, const std::string& path) {
  return Handle(H5Dopen2(file, path.c_str(), H5P_DEFAULT));
}

std::vector<std::string> dataset_paths(hid_t file) {
  std::vector<std::string> links;
  const auto collect = [](hid_t, const char* path, const H5L_info_t*, void* found) {
    static_cast<std::vector<std::string>*>(found)->emplace_back(path);
    return herr_t{0};
  };
  check(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, collect, &links));
  std::erase_if(links, [&](const std::string& path) {
    return H5Iget_type(Handle(H5Oopen(file, path.c_str(), H5P_DEFAULT))) != H5I_DATASET;
  });
  return links;
}

Extents extents_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  Extents extents(check(H5Sget_simple_extent_ndims(space)));
  check(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
  return extents;
}

void write_box(hid_t dataset, const Extents& start, const Extents& count, const double* values) {
  const Handle memory = make_space(count);
  const Handle box = select_box(dataset, start, count);
  check(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, memory, box, H5P_DEFAULT, values));
}

void read_box(hid_t dataset, const Extents& start, const Extents& count, double* values) {
  const Handle memory = make_space(count);
  const Handle box = select_box(dataset, start, count);
  check(H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, box, H5P_DEFAULT, values));
}

void write_attribute(hid_t object, const char* name, std::int64_t value) {
  write_scalar(object, name, H5T_NATIVE_INT64, &value);
}

void write_attribute(hid_t object, const char* name, double value) {
  write_scalar(object, name, H5T_NATIVE_DOUBLE, &value);
}

void write_attribute(hid_t object, const char* name, const std::string& value) {
  write_scalar(object, name, text_type(value.size() + 1), value.c_str());
}

std::int64_t read_integer_attribute(hid_t object, const char* name) {
  const Handle attribute = open_scalar(object, name);
  std::int64_t value = 0;
  check(H5Aread(attribute, H5T_NATIVE_INT64, &value));
  return value;
}

std::string read_text_attribute(hid_t object, const char* name) {
  const Handle attribute = open_scalar(object, name);
  std::string text(H5Tget_size(Handle(H5Aget_type(attribute))), '\0');
  const Handle type = text_type(text.size());
  check(H5Aread(attribute, type, text.data()));
  text.pop_back();
  return text;
}

}  // namespace vlasta::inline io::hdf5
