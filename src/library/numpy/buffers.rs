//! Between arrays and bytes.

use super::files::failed;
use super::prelude::*;
use crate::formats::npy;
use crate::library::python::byte_view;

builtins!(
    /// The elements that bytes hold. The array shares their memory, so one over a `bytearray` can change it.
    ///
    /// Where `offset` is no multiple of an element's size, or the elements are text, it is a read-only copy.
    ///
    /// >>> frombuffer(b'\x00\x01\x01\x00', dtype='>u2')
    /// array([  1, 256], dtype='>u2')
    #[signature("numpy.frombuffer(buffer, dtype=None, count=-1, offset=0)")]
    fn frombuffer(vm: &Vm, buffer: &Value, dtype: Option<DType>, count: isize, offset: isize) -> Result<Array> {
        let dtype = dtype.unwrap_or(DType::F64);
        let (bytes, size) = (byte_view(vm, buffer)?, dtype.item_size());
        ensure!(size > 0, Value, "text needs a width here, as in 'U8'");
        let left = usize::try_from(offset).ok().and_then(|offset| bytes.size().checked_sub(offset));
        let left =
            left.ok_or_else(|| fault!(Value, "offset must be from 0 to the length, which is {}", bytes.size()))?;
        let count = match usize::try_from(count) {
            Ok(count) if count <= left / size => count,
            Ok(count) => bail!(Value, "{left} bytes are too few for {count} elements of {dtype}"),
            Err(_) if left % size == 0 => left / size,
            Err(_) => bail!(Value, "{left} bytes are no multiple of the size of {dtype}"),
        };
        let bytes = bytes.narrow(0, offset as usize, count * size)?;
        if !dtype.is_text() && bytes.layout().offset % size == 0 {
            return Ok(bytes.view(bytes.layout().reinterpreted(dtype)?)?);
        }
        let layout = Layout::contiguous(dtype, &[count])?;
        let copy = npy::read_elements(&vm.context, &mut &*bytes.packed_bytes()?, layout, false);
        let copy = copy.map_err(|failure| failed(failure, "<bytes>"))?;
        copy.set_writable(false)?;
        Ok(copy)
    }

    /// The raw elements, in their dtype's byte order.
    ///
    /// >>> array([1, 2], '>i2').tobytes()
    /// b'\x00\x01\x00\x02'
    #[signature("numpy.ndarray.tobytes(self, order='C')")]
    fn tobytes(vm: &Vm, a: Array, order: Option<Order>) -> Result<Value> {
        let order = order.filter(|&order| order != Order::Keep).unwrap_or(Order::C);
        let in_order = np::for_reading(vm, &a.permute(&a.layout().axis_order(order))?)?.into_owned();
        let mut written = Ok(());
        let len = a.size().saturating_mul(a.dtype().item_size());
        let bytes = vm.build_bytes(len, false, |mut out| written = npy::write_elements(&in_order, &mut out))?;
        written.map(|()| bytes).map_err(|failure| failed(failure, "<bytes>"))
    }

    /// A copy with the bytes of each element reversed, and the same dtype.
    ///
    /// >>> array([1], 'i2').byteswap()
    /// array([256], dtype=int16)
    #[signature("numpy.ndarray.byteswap(self, inplace=False)")]
    fn byteswap(vm: &Vm, a: Operand, inplace: bool) -> Result<Operand> {
        ensure!(a.dtype().is_number(), Type, "only the bytes of numbers can be swapped, not those of {}", a.dtype());
        super::ndarray::like(vm, a, |a| {
            let swapped = np::copy(vm, &a, a.dtype().swapped(), Order::Keep)?.relabelled(a.dtype())?;
            if inplace { np::copy_into(vm, &a, Operand::Array(swapped)).map(|()| a) } else { Ok(swapped) }
        })
    }

    /// '=' for the machine's byte order, '<' or '>' for the other, and '|' for a single byte.
    ///
    /// >>> dtype('f8').byteorder
    /// '='
    #[signature("numpy.dtype.byteorder")]
    fn byteorder(_vm: &Vm, dtype: DType) -> Result<String> {
        Ok(if dtype.is_swapped() || dtype.size() == 1 { dtype.code()[..1].to_owned() } else { "=".to_owned() })
    }

    /// Whether elements are in the machine's byte order.
    ///
    /// >>> dtype('f8').newbyteorder().isnative
    /// False
    #[signature("numpy.dtype.isnative")]
    fn isnative(_vm: &Vm, dtype: DType) -> Result<bool> {
        Ok(!dtype.is_swapped())
    }

    /// The dtype in the byte order '<', '>' or '=', or with 'S' in the other one.
    ///
    /// >>> dtype('>i2').newbyteorder('=')
    /// dtype('int16')
    #[signature("numpy.dtype.newbyteorder(self, new_order='S', /)")]
    fn newbyteorder(_vm: &Vm, dtype: DType, new_order: &str) -> Result<DType> {
        let in_order = match new_order {
            "S" => Some(dtype.swapped()).filter(|_| dtype.is_number()),
            "<" | ">" | "=" => DType::parse(&format!("{new_order}{}", &dtype.code()[1..])),
            _ => bail!(Value, "the byte order must be '<', '>', '=' or 'S', not {new_order:?}"),
        };
        Ok(in_order.ok_or_else(|| fault!(Type, "only numbers can be in the other byte order, not {dtype}"))?)
    }
);
