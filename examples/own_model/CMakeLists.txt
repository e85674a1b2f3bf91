cmake_minimum_required(VERSION 3.25)
project(OwnModel LANGUAGES CXX)

find_package(Vlasta 0.1 REQUIRED)

add_executable(mean_field mean_field.cpp)
target_link_libraries(mean_field PRIVATE Vlasta::program)
