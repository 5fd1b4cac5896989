#pragma once

#include "backend.hpp"

#include "runtime/devices/context_impl.hpp"
#include "runtime/handler/recording.hpp"
#include "runtime/queues/queue_impl.hpp"
#include "runtime/scheduler/scheduler.hpp"
